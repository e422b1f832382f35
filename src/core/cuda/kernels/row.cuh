#pragma once

#include "cuda/device_state.hpp"

namespace doppio::cuda {

/// One particle's part of a Slab. Chunks are read as streams, which leaves the caches to the
/// positions that they point to.
class Row {
 public:
  __device__ Row(Lists const& lists, Slab const& slab, Index i)
      : chunks_(lists.chunks + slab.first_chunk + static_cast<unsigned>(i) % warp_size),
        bonds_(slab.bonds),
        groups_(slab.groups),
        is_wide_(slab.is_wide),
        own_(i) {}
  __device__ Row(Lists const& lists, Index i)
      : Row(lists, in_one_load(lists.slabs[static_cast<unsigned>(i) / warp_size]), i) {}

  /// Whether a narrow row of particle `own` can name the 32 particles up to `last`.
  __device__ static bool narrow_reaches(Index own, Index last) {
    return static_cast<unsigned>(last - own) + bias - 31 <= 0xFFFF - 31;
  }

  __device__ Index own() const { return own_; }
  __device__ int bonds() const { return bonds_; }
  __device__ int groups() const { return groups_; }

  __device__ void set_bond(int k, BondEnd end) const {
    *chunk(k) = {static_cast<unsigned>(end.partner), end.slot_and_member};
  }

  __device__ void set_group(int k, uint4 j) const {
    uint4 const codes{j.x - origin(), j.y - origin(), j.z - origin(), j.w - origin()};
    auto const halves = [&](unsigned which) {
      return uint2{__byte_perm(codes.x, codes.y, which), __byte_perm(codes.z, codes.w, which)};
    };
    *group(k) = halves(lower_halves);
    if (is_wide_) group(k)[warp_size] = halves(upper_halves);
  }

  /// Calls `visit(neighbor, j)`, also for the filling, where j is `own()`.
  template <class View, class Visit>
  __device__ __forceinline__ void for_each_neighbor(View const& view, Visit visit) const {
    if (groups_ == 0) return;
    uint2 const* next = group(0);
    uint2 lower = __ldcs(next);
    uint2 upper = is_wide_ ? __ldcs(next + warp_size) : uint2{};
#pragma unroll 1
    for (int left = groups_; left > 0; --left) {
      unsigned const j[4] = {origin() + __byte_perm(lower.x, upper.x, lower_halves),
                             origin() + __byte_perm(lower.x, upper.x, upper_halves),
                             origin() + __byte_perm(lower.y, upper.y, lower_halves),
                             origin() + __byte_perm(lower.y, upper.y, upper_halves)};
      next += warp_size << is_wide_;
      if (left > 1) lower = __ldcs(next);
      if ((left > 1) & is_wide_) upper = __ldcs(next + warp_size);
      decltype(view(0)) const neighbors[4] = {view(j[0]), view(j[1]), view(j[2]), view(j[3])};
#pragma unroll
      for (int k = 0; k < 4; ++k) visit(neighbors[k], static_cast<Index>(j[k]));
    }
  }

  /// For work that is too long to unroll. It leaves out the filling.
  template <class Visit> __device__ __forceinline__ void for_each_index(Visit visit) const {
#pragma unroll 1
    for (int k = 0; k < 4 * groups_; ++k) {
      auto const half = [&](uint2 const* chunk) -> unsigned {
        return reinterpret_cast<std::uint16_t const*>(chunk)[k % 4];
      };
      unsigned const upper = is_wide_ ? half(group(k / 4) + warp_size) : 0;
      auto const j = static_cast<Index>(origin() + (upper << 16U | half(group(k / 4))));
      if (j == own_) return;
      visit(j);
    }
  }

  /// Calls `visit(separation, end, number)`, where `number` counts the particle's bonds.
  template <class Separate, class Visit>
  __device__ __forceinline__ void for_each_bond(Separate separate, Visit visit) const {
#pragma unroll 1
    for (int k = 0; k < bonds_; k += 2) {
      BondEnd const first = bond(k);
      BondEnd const second = bond(k + 1);
      auto const to_first = separate(first.partner);
      auto const to_second = separate(second.partner);
      if (first.partner != own_) visit(to_first, first, k);
      if (second.partner != own_) visit(to_second, second, k + 1);
    }
  }

 private:
  static constexpr unsigned bias = 0x8000;
  /// Of two words, for `__byte_perm`.
  static constexpr unsigned lower_halves = 0x5410, upper_halves = 0x7632;

  /// Member by member, each load would wait for the branch on the one before.
  __device__ static Slab in_one_load(Slab const& slab) {
    uint4 const words = __ldca(reinterpret_cast<uint4 const*>(&slab));
    Slab copy;
    memcpy(&copy, &words, sizeof(Slab));
    return copy;
  }

  /// The index that has the code zero, modulo 2^32.
  __device__ unsigned origin() const { return static_cast<unsigned>(own_) - bias; }
  __device__ uint2* chunk(int k) const { return chunks_ + std::size_t{warp_size} * k; }
  __device__ uint2* group(int k) const { return chunk(bonds_ + (k << is_wide_)); }
  __device__ BondEnd bond(int k) const {
    uint2 const words = __ldcs(chunk(k));
    return {static_cast<Index>(words.x), words.y};
  }

  uint2* chunks_;
  int bonds_, groups_;
  bool is_wide_;
  Index own_;
};

}  // namespace doppio::cuda
