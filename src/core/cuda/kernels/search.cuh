#pragma once

#include "cuda/kernels/cells.cuh"
#include "cuda/kernels/geometry.cuh"

namespace doppio::cuda {

/// Neighbours among up to 32 consecutive particles. Bit b stands for particle `last - b`.
struct alignas(8) Hits {
  unsigned mask;
  Index last;

  /// Removes the one with the lowest index.
  __device__ Index take() {
    int const bit = 31 - __clz(mask);
    mask &= ~(1U << (bit & 31));
    return last - bit;
  }
};

/// Finds the neighbours of one particle, each once and in a fixed order. Collecting them as masks
/// keeps the lanes of a warp together, which a branch for each candidate would not.
class Search {
 public:
  __device__ Search(DeviceState const& state, int side, Index i)
      : state_(state), side_(side), i_(i), compact_(state.lists.compact[side]), own_(compact_[i]) {
    float const cutoff = state.pairs.range_of_class[own_.w];
    float const reach = cutoff + state.layout.padding;
    reach2_ = cutoff > 0 ? reach * reach : 0;
  }

  /// Calls `visit(hits)`, never with an empty mask.
  template <class Visit> __device__ __forceinline__ void run(Visit visit) const {
    CellGrid const& grid = state_.layout.grid;
    auto const place = locate(grid, own_);
    for_each_near_row(grid, 2, place.z, [&](int z, float gap_z) {
      for_each_near_row(grid, 1, place.y, [&](int y, float gap_y) {
        float const half_chord2 = reach2_ - gap_y * gap_y - gap_z * gap_z;
        if (half_chord2 <= 0) return;
        search_row(first_cell_of_row(grid, y, z), place.x, sqrtf(half_chord2), visit);
      });
    });
  }

 private:
  struct Run {
    Index begin, end;
  };

  /// Calls `visit(row, gap)`. With fewer than three rows, the two adjacent ones would be the same.
  template <class Visit>
  __device__ __forceinline__ static void for_each_near_row(CellGrid const& grid, int axis,
                                                           CellPlace place, Visit visit) {
    int const rows = grid.cells[axis];
    int const first = rows < 3 ? 0 : -1;
    int const last = rows < 2 ? 0 : 1;
#pragma unroll 1
    for (int offset = first; offset <= last; ++offset) {
      int const row = place.cell + offset;
      float const gap = offset == 0 || rows < 3 ? 0 : offset < 0 ? place.within : 1 - place.within;
      visit(row < 0 ? rows - 1 : row == rows ? 0 : row, gap * grid.width[axis]);
    }
  }

  template <class Visit>
  __device__ __forceinline__ void search_row(int first_cell, CellPlace place, float half_chord,
                                             Visit visit) const {
    CellGrid const& grid = state_.layout.grid;
    int const cells = grid.cells.x;
    float const spread = fminf(half_chord / grid.width.x, cells);
    int const below = __float2int_rd(place.within - spread);
    int const count = min(__float2int_rd(place.within + spread) - below + 1, cells);
    int const from = place.cell + below + (place.cell + below < 0 ? cells : 0);
    int const to = from + count;

    Index const* const start = state_.sort.cell_start + first_cell;
    Run run{start[from], start[min(to, cells)]};
    Run wrapped = to > cells ? Run{start[0], start[to - cells]} : Run{};
#pragma unroll 1
    for (;; run.begin += 32) {
      if (run.begin >= run.end) {
        run = wrapped;
        wrapped = {};
      }
      if (run.begin >= run.end) return;
      Hits hits = test(run.begin, min(32, run.end - run.begin));
      if (needs_second_look()) hits.mask = confirmed(hits);
      if (hits.mask != 0) visit(hits);
    }
  }

  /// Reads up to three particles past the last.
  __device__ Hits test(Index first, int count) const {
    unsigned mask = 0;
    int tested = 0;
#pragma unroll 1
    for (uint4 const* next = compact_ + first; tested < count; tested += 4, next += 4) {
      uint4 const others[4] = {next[0], next[1], next[2], next[3]};
      for (uint4 const& other : others) {
        Vec3<float> const d = separation(state_.layout.lattice, own_, other);
        float const excess = fmaf(d.x, d.x, fmaf(d.y, d.y, fmaf(d.z, d.z, -reach2_)));
        mask = __funnelshift_l(__float_as_uint(excess), mask, 1);  // shifts the sign bit in
      }
    }
    Hits hits{mask >> (tested - count), first + count - 1};
    if (auto const own_bit = static_cast<unsigned>(hits.last - i_); own_bit < 32) {
      hits.mask &= ~(1U << own_bit);
    }
    return hits;
  }

  __device__ bool needs_second_look() const {
    return state_.layout.lattice.ambiguous || state_.pairs.ranges_differ ||
           state_.columns.exclusions != nullptr;
  }

  __device__ unsigned confirmed(Hits hits) const {
    unsigned mask = 0;
    while (hits.mask != 0) {
      Index const j = hits.take();
      if (is_within_own_range(j) && is_truly_near(j) && !is_excluded(j))
        mask |= 1U << (hits.last - j);
    }
    return mask;
  }

  /// The search goes as far as the longest range of this particle's class.
  __device__ bool is_within_own_range(Index j) const {
    Pairs const& pairs = state_.pairs;
    if (!pairs.ranges_differ) return true;
    uint4 const other = compact_[j];
    auto const cutoff = static_cast<float>(pairs.entries[own_.w * pairs.classes + other.w].range);
    float const reach = cutoff + state_.layout.padding;
    return cutoff > 0 && norm2(separation(state_.layout.lattice, own_, other)) < reach * reach;
  }

  __device__ bool is_truly_near(Index j) const {
    if (!state_.layout.lattice.ambiguous) return true;
    return norm2(Viewpoint<double>(state_, side_, i_)(j).separation) < reach2_;
  }

  __device__ bool is_excluded(Index j) const {
    HomeColumns const& columns = state_.columns;
    if (columns.exclusions == nullptr) return false;
    Index const home = state_.sorted.home[i_];
    auto const id = static_cast<ParticleId>(state_.lists.anchor[j].w);
    ParticleId const* const excluded = columns.exclusions + columns.exclusion_row(home, 0);
    for (int low = 0, high = columns.exclusion_row(home, 1); low < high;) {
      int const middle = (low + high) / 2;
      if (excluded[middle] == id) return true;
      if (excluded[middle] < id) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return false;
  }

  DeviceState const& state_;
  int side_;
  Index i_;
  uint4 const* compact_;
  uint4 own_;
  float reach2_;
};

}  // namespace doppio::cuda
