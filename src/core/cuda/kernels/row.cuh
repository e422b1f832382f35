#pragma once

#include "cuda/device_state.hpp"

namespace doppio::cuda {

/// One particle's part of a Slab. Chunks are read as streams, which leaves the caches to the
/// positions that they point to.
class Row {
 public:
  __device__ Row(Lists const& lists, Slab const& slab, Index i)
      : chunks_(lists.chunks + slab.first_chunk + static_cast<unsigned>(i) % warp_size),
        bond_chunks_(slab.bond_chunks),
        pair_chunks_(slab.pair_chunks),
        own_(i) {}
  __device__ Row(Lists const& lists, Index i)
      : Row(lists, lists.slabs[static_cast<unsigned>(i) / warp_size], i) {}

  __device__ Index own() const { return own_; }
  __device__ int bond_chunks() const { return bond_chunks_; }
  __device__ int pair_chunks() const { return pair_chunks_; }
  __device__ uint4* bond_chunk(int k) const { return chunks_ + std::size_t{warp_size} * k; }
  __device__ uint4* pair_chunk(int k) const { return bond_chunk(bond_chunks_ + k); }

  /// Calls `visit(neighbor, j)`, also for the filling, where j is `own()`.
  template <class View, class Visit>
  __device__ __forceinline__ void for_each_neighbor(View const& view, Visit visit) const {
    if (pair_chunks_ == 0) return;
    uint4 const* chunk = pair_chunk(0);
    uint4 next = __ldcs(chunk);
#pragma unroll 1
    for (int left = pair_chunks_; left > 0; --left) {
      unsigned const j[4] = {next.x, next.y, next.z, next.w};
      if (left > 1) next = __ldcs(chunk += warp_size);
      decltype(view(0)) const neighbors[4] = {view(j[0]), view(j[1]), view(j[2]), view(j[3])};
#pragma unroll
      for (int k = 0; k < 4; ++k) visit(neighbors[k], static_cast<Index>(j[k]));
    }
  }

  /// For work that is too long to unroll. It leaves out the filling.
  template <class Visit> __device__ __forceinline__ void for_each_index(Visit visit) const {
#pragma unroll 1
    for (int k = 0; k < 4 * pair_chunks_; ++k) {
      Index const j = reinterpret_cast<Index const*>(pair_chunk(k / 4))[k % 4];
      if (j == own_) return;
      visit(j);
    }
  }

  /// Calls `visit(separation, end, number)`, where `number` counts the particle's bonds.
  template <class Separate, class Visit>
  __device__ __forceinline__ void for_each_bond(Separate separate, Visit visit) const {
#pragma unroll 1
    for (int k = 0; k < bond_chunks_; ++k) {
      uint4 const chunk = __ldcs(bond_chunk(k));
      BondEnd const first{static_cast<Index>(chunk.x), chunk.y};
      BondEnd const second{static_cast<Index>(chunk.z), chunk.w};
      auto const to_first = separate(first.partner);
      auto const to_second = separate(second.partner);
      if (first.partner != own_) visit(to_first, first, 2 * k);
      if (second.partner != own_) visit(to_second, second, 2 * k + 1);
    }
  }

 private:
  uint4* chunks_;
  int bond_chunks_, pair_chunks_;
  Index own_;
};

}  // namespace doppio::cuda
