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
///
/// Unless it `is_plain`, it also knows of giants and of sheared boundaries. A search `of_charges`
/// goes by the solver's cutoff, and knows neither types nor exclusions.
template <bool is_plain, bool of_charges> class Search {
 public:
  __device__ Search(DeviceState const& state, int side, Index i)
      : state_(state), side_(side), i_(i), compact_(state.lists.compact[side]), own_(compact_[i]) {
    float const cutoff = !of_charges ? state.pairs.range_of_class[own_.w]
                         : state.charges.charge[i] != 0
                             ? static_cast<float>(state.charges.pair.cutoff)
                             : 0;
    float const reach = cutoff + state.layout.padding;
    float const in_counts = reach / state.layout.lattice.unit.x;
    reach2_ = cutoff > 0 ? reach * reach : 0;
    reach2_in_counts_ = in_counts * in_counts;
  }

  /// Calls `visit(hits)`, never with an empty mask.
  template <class Visit> __device__ __forceinline__ void run(Visit visit) {
    if constexpr (is_plain) {
      search_cells(visit);
    } else {
      if constexpr (!of_charges) search_giants(visit);
      search_layers(visit);
    }
  }

 private:
  template <class Visit> __device__ void search_giants(Visit visit) const {
    Viewpoint<double> const view(state_, side_, i_);
    for (int k = 0; k < state_.pairs.giant_count; ++k) {
      Index const j = state_.find(state_.pairs.giants[k]);
      if (j == not_found || j == i_) continue;
      Neighbor<double> const giant = view(j);
      double const cutoff = state_.pairs.between(view.type_class(), giant.type_class).range;
      double const reach = cutoff + state_.layout.padding;
      if (cutoff > 0 && norm2(giant.separation) < reach * reach && !is_excluded(j))
        visit(Hits{1, j});
    }
  }

  /// Looks into the box, and into the images above and below it if they have slid.
  template <class Visit> __device__ __forceinline__ void search_layers(Visit visit) {
    Shear const& shear = state_.box.shear;
    Vec3d const position = state_.sorted.position[side_].vector(i_);
    float const reach = sqrtf(reach2_);
    int const last =
        shear.active && position[shear.normal] + reach >= state_.box.edges[shear.normal] ? 1 : 0;
#pragma unroll 1
    for (layer_ = shear.active && position[shear.normal] <= reach ? -1 : 0; layer_ <= last;
         ++layer_) {
      own_ = to_compact(state_.layout.lattice,
                        position - along_axis(shear.along, layer_ * shear.offset), own_.w);
      search_cells(visit);
    }
  }

  template <class Visit> __device__ __forceinline__ void search_cells(Visit visit) const {
    CellGrid const& grid = state_.layout.grid;
    auto const place = locate(grid, own_);
    float const cells_per_length = 1 / grid.width.x;
    for_each_near_row(grid, 2, place.z, [&](int z, float gap_z) {
      for_each_near_row(grid, 1, place.y, [&](int y, float gap_y) {
        float const half_chord2 = reach2_ - gap_y * gap_y - gap_z * gap_z;
        if (half_chord2 <= 0) return;
        search_row(first_cell_of_row(grid, y, z), place.x, sqrtf(half_chord2) * cells_per_length,
                   visit);
      });
    });
  }

  struct Run {
    Index begin, end;
  };

  /// Calls `visit(row, gap)`. Where the two directions would meet, it takes each row once.
  template <class Visit>
  __device__ __forceinline__ void for_each_near_row(CellGrid const& grid, int axis, CellPlace place,
                                                    Visit visit) const {
    int const rows = grid.cells[axis];
    int const depth = is_plain ? 1 : __float2int_ru(fminf(sqrtf(reach2_) / grid.width[axis], rows));
    bool const takes_all = rows <= 2 * depth;
    int const last = takes_all ? rows - 1 : depth;
#pragma unroll 1
    for (int offset = takes_all ? 0 : -depth; offset <= last; ++offset) {
      int const row = place.cell + offset;
      float const gap = offset == 0 || takes_all ? 0
                        : offset < 0             ? place.within - (offset + 1)
                                                 : offset - place.within;
      visit(row < 0 ? row + rows : row >= rows ? row - rows : row, gap * grid.width[axis]);
    }
  }

  /// `half_chord` is in cells.
  template <class Visit>
  __device__ __forceinline__ void search_row(int first_cell, CellPlace place, float half_chord,
                                             Visit visit) const {
    CellGrid const& grid = state_.layout.grid;
    int const cells = grid.cells.x;
    float const spread = fminf(half_chord, cells);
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

  __device__ Hits test(Index first, int count) const {
    // In a cube a count is as long on all axes, which saves a quarter of the operations.
    Vec3<float> const& unit = state_.layout.lattice.unit;
    if (unit.x == unit.y && unit.x == unit.z)
      return test(first, count, {1, 1, 1}, reach2_in_counts_);
    return test(first, count, unit, reach2_);
  }

  /// Reads up to three particles past the last.
  __device__ __forceinline__ Hits test(Index first, int count, Vec3<float> const& unit,
                                       float reach2) const {
    unsigned mask = 0;
    int tested = 0;
#pragma unroll 1
    for (uint4 const* next = compact_ + first; tested < count; tested += 4, next += 4) {
      uint4 const others[4] = {next[0], next[1], next[2], next[3]};
      for (uint4 const& other : others) {
        Vec3<float> const d = separation(unit, own_, other);
        float const excess = fmaf(d.x, d.x, fmaf(d.y, d.y, fmaf(d.z, d.z, -reach2)));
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
    return !is_plain || state_.layout.lattice.ambiguous || state_.pairs.ranges_differ ||
           state_.columns.exclusions != nullptr;
  }

  __device__ unsigned confirmed(Hits hits) const {
    unsigned mask = 0;
    while (hits.mask != 0) {
      Index const j = hits.take();
      bool const acts =
          of_charges ? state_.charges.charge[j] != 0 : is_within_own_range(j) && !is_excluded(j);
      if (acts && is_truly_near(j)) mask |= 1U << (hits.last - j);
    }
    return mask;
  }

  /// The search goes as far as the longest range of this particle's class.
  __device__ bool is_within_own_range(Index j) const {
    Pairs const& pairs = state_.pairs;
    if (!pairs.ranges_differ) return true;
    uint4 const other = compact_[j];
    if (!is_plain && pairs.is_giant[other.w] != 0) return false;
    auto const cutoff = static_cast<float>(pairs.entries[own_.w * pairs.classes + other.w].range);
    float const reach = cutoff + state_.layout.padding;
    return cutoff > 0 && norm2(separation(state_.layout.lattice, own_, other)) < reach * reach;
  }

  __device__ bool is_truly_near(Index j) const {
    if (!is_plain && state_.box.shear.active) {
      auto const position = state_.sorted.position[side_];
      if (state_.box.layers_across(position.vector(i_) - position.vector(j)) != layer_)
        return false;
    }
    if (!state_.layout.lattice.ambiguous) return true;
    return norm2(Viewpoint<double, !is_plain>(state_, side_, i_)(j).separation) < reach2_;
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
  float reach2_, reach2_in_counts_;
  int layer_ = 0;
};

}  // namespace doppio::cuda
