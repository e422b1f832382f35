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
__device__ inline Slab allocate_slab(Control& control, int bonds, int neighbors) {
  Slab slab{0, (warp_maximum(bonds) + 1) / 2, (warp_maximum(neighbors) + 3) / 4};
  if (threadIdx.x % warp_size == 0) {
    std::size_t const chunks = std::size_t{warp_size} * (slab.bond_chunks + slab.pair_chunks);
    slab.first_chunk = atomicAdd(&control.list_chunks, chunks);
  }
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

__device__ inline int count_bonds(Bonds::Row terms) {
  int count = 0;
  for (BondedEntry const& entry : terms) count += entry.kind() == BondedKind::bond;
  return count;
}

__device__ inline void write_bonds(DeviceState const& state, Row const& row, Bonds::Row terms) {
  auto const next = [&] {
    while (terms.first != terms.last) {
      BondedEntry const entry = *terms.first++;
      if (entry.kind() != BondedKind::bond) continue;
      return BondEnd{state.sort.sorted_index[entry.others[0]], entry.slot_and_member};
    }
    return BondEnd{row.own(), 0};
  };
  for (int k = 0; k < row.bond_chunks(); ++k) {
    BondEnd const a = next();
    BondEnd const b = next();
    *row.bond_chunk(k) = make_uint4(a.partner, a.slot_and_member, b.partner, b.slot_and_member);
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
  for (int k = 0; k < row.pair_chunks(); ++k) *row.pair_chunk(k) = {next(), next(), next(), next()};
}

template <bool is_plain, bool of_charges>
__device__ __noinline__ void search_and_write_neighbors(DeviceState const& state, int side,
                                                        Row row) {
  int written = 0;
  auto const write = [&](Index j) {
    reinterpret_cast<Index*>(row.pair_chunk(written / 4))[written % 4] = j;
    ++written;
  };
  Search<is_plain, of_charges>(state, side, row.own()).run([&](Hits hits) {
    while (hits.mask != 0) write(hits.take());
  });
  while (written < 4 * row.pair_chunks()) write(row.own());
}

/// Builds the Slab of particle i's warp, all of whose lanes call this, also those past the end. If
/// it does not fit, the run halts before step `now`, and the host learns the size that is needed.
template <bool is_plain, bool of_charges = false>
__device__ inline void build_slab(DeviceState const& state, Step now, int side, Index i) {
  bool const exists = i < state.size;
  bool const is_owned = exists && state.domain.owns(state.sorted.home[i]);
  Bonds::Row const terms = !of_charges && is_owned && state.bonds.on_device.bonds
                               ? state.bonds.row(state.sorted.home[i])
                               : Bonds::Row();
  int const bonds = count_bonds(terms);

  Hits kept[most_kept_hits];
  int found = 0;
  int neighbors = 0;
  if (is_owned) {
    Search<is_plain, of_charges>(state, side, i).run([&](Hits hits) {
      kept[min(found++, most_kept_hits - 1)] = hits;
      neighbors += __popc(hits.mask);
    });
    if (neighbors > limits::neighbours) count_in_crowd(state, i, Hits(kept[0]).take(), neighbors);
  }

  Slab const slab = allocate_slab(*state.control, bonds, neighbors);
  if (!exists) return;
  std::size_t const chunks = std::size_t{warp_size} * (slab.bond_chunks + slab.pair_chunks);
  if (slab.first_chunk + chunks > state.lists.capacity) {
    if (i % warp_size == 0) atomicMin(&state.control->last_step, now - 1);
    return;
  }
  if (i % warp_size == 0)
    (of_charges ? state.charges.slabs : state.lists.slabs)[i / warp_size] = slab;
  if (!is_owned) return;
  Row const row(state.lists, slab, i);
  write_bonds(state, row, terms);
  if (found <= most_kept_hits) {
    write_neighbors(row, kept, neighbors);
  } else {
    search_and_write_neighbors<is_plain, of_charges>(state, side, row);
  }
}

}  // namespace doppio::cuda
