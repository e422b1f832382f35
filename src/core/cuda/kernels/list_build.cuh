#pragma once

#include "cuda/kernels/launch.cuh"
#include "cuda/kernels/row.cuh"
#include "cuda/kernels/search.cuh"

namespace doppio::cuda {

/// A thread keeps this many Hits between counting and writing. If it has more, it searches again.
inline constexpr int most_kept_hits = 48;

__device__ inline int warp_maximum(int value) {
  for (int distance = 1; distance < warp_size; distance *= 2) {
    value = max(value, __shfl_xor_sync(whole_warp, value, distance));
  }
  return value;
}

/// Takes room for the longest row of this warp, so a crowd or a hub costs other warps nothing.
/// Where the room lies differs from run to run, and changes no result.
__device__ inline Slab allocate_slab(Control& control, int bonds, int neighbors, bool is_wide) {
  Slab slab{.groups = (warp_maximum(neighbors) + 3) / 4,
            .bonds = static_cast<std::uint16_t>((warp_maximum(bonds) + 1) / 2 * 2),
            .is_wide = __any_sync(whole_warp, is_wide) != 0};
  if (threadIdx.x % warp_size == 0)
    slab.first_chunk = atomicAdd(&control.list_chunks, slab.chunks());
  slab.first_chunk = __shfl_sync(whole_warp, slab.first_chunk, 0);
  return slab;
}

__device__ inline void count_in_crowd(DeviceState const& state, Index i, Index neighbor,
                                      int neighbors) {
  CrowdCount& crowd = state.control->crowd;
  auto const id = [&](Index j) { return static_cast<unsigned long long>(state.lists.anchor[j].w); };
  atomicAdd(&crowd.particles, 1);
  atomicAdd(&crowd.neighbours, neighbors);
  atomicMax(&crowd.pair, id(i) << 32U | id(neighbor));
}

/// One particle's part of `Bonds::ends`.
struct EndRange {
  Index first = 0, count = 0;
};

__device__ inline void write_bonds(DeviceState const& state, Row const& row, EndRange ends) {
  auto const end = [&](int k) {
    if (k >= ends.count) return BondEnd{row.own(), 0};
    BondEnd const by_home = state.bonds.ends[ends.first + k];
    return BondEnd{state.sort.sorted_index[by_home.partner], by_home.slot_and_member};
  };
#pragma unroll 1
  for (int k = 0; k < row.bonds(); k += 2) {
    BondEnd const first = end(k);
    BondEnd const second = end(k + 1);
    row.set_bond(k, first);
    row.set_bond(k + 1, second);
  }
}

/// The warp writes whole cache lines.
__device__ inline void write_neighbors(Row const& row, Hits const* kept, int count) {
  Hits hits{};
  auto const next = [&] {
    bool const any_left = count-- > 0;
    if (any_left && hits.mask == 0) hits = *kept++;
    Index const j = hits.take();
    return static_cast<unsigned>(any_left ? j : row.own());
  };
#pragma unroll 1
  for (int k = 0; k < row.groups(); ++k) row.set_group(k, {next(), next(), next(), next()});
}

template <bool is_plain, bool of_charges>
__device__ __noinline__ void search_and_write_neighbors(DeviceState const& state, int side,
                                                        Row row) {
  int written = 0;
  uint4 latest{};
  auto const write = [&](Index j) {
    latest = {latest.y, latest.z, latest.w, static_cast<unsigned>(j)};
    if (++written % 4 == 0) row.set_group(written / 4 - 1, latest);
  };
  Search<is_plain, of_charges>(state, side, row.own()).run([&](Hits hits) {
    while (hits.mask != 0) write(hits.take());
  });
  while (written < 4 * row.groups()) write(row.own());
}

/// Builds the Slab of particle i's warp, all of whose lanes call this, also those past the end. If
/// it does not fit, the run halts before step `now`, and the host learns the size that is needed.
template <bool is_plain, bool of_charges = false>
__device__ inline void build_slab(DeviceState const& state, Step now, int side, Index i) {
  bool const exists = i < state.size;
  bool const is_owned = exists && state.domain.owns(state.sorted.home[i]);
  EndRange ends;
  if (!of_charges && is_owned && state.bonds.ends != nullptr) {
    Index const* const start = state.bonds.ends_start + state.sorted.home[i];
    ends = {start[0], start[1] - start[0]};
  }

  Hits kept[most_kept_hits];
  int found = 0;
  int neighbors = 0;
  bool is_wide = false;
  if (is_owned) {
    Search<is_plain, of_charges>(state, side, i).run([&](Hits hits) {
      kept[min(found++, most_kept_hits - 1)] = hits;
      neighbors += __popc(hits.mask);
      is_wide |= !Row::narrow_reaches(i, hits.last);
    });
    if (neighbors > limits::neighbours) count_in_crowd(state, i, Hits(kept[0]).take(), neighbors);
  }

  Slab const slab = allocate_slab(*state.control, ends.count, neighbors, is_wide);
  if (!exists) return;
  if (slab.first_chunk + slab.chunks() > state.lists.capacity) {
    if (i % warp_size == 0) atomicMin(&state.control->last_step, now - 1);
    return;
  }
  if (i % warp_size == 0)
    (of_charges ? state.charges.slabs : state.lists.slabs)[i / warp_size] = slab;
  if (!is_owned) return;
  Row const row(state.lists, slab, i);
  write_bonds(state, row, ends);
  if (found <= most_kept_hits) {
    write_neighbors(row, kept, neighbors);
  } else {
    search_and_write_neighbors<is_plain, of_charges>(state, side, row);
  }
}

}  // namespace doppio::cuda
