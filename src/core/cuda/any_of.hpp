#pragma once

#include "base/portable.hpp"
#include "physics/potentials.hpp"

#include <algorithm>
#include <cstddef>
#include <new>
#include <type_traits>
#include <variant>

namespace doppio::cuda {

/// A `std::variant` of formulas that device code can visit.
template <class... Kinds> class AnyOf {
  static_assert((std::is_trivially_copyable_v<Kinds> && ...));

 public:
  explicit AnyOf(std::variant<Kinds...> const& formula) : kind_(static_cast<int>(formula.index())) {
    std::visit([&]<class Kind>(Kind const& value) { new (bytes_) Kind(value); }, formula);
  }

#ifdef __CUDACC__
  template <class Visit> __device__ __forceinline__ void visit(Visit visit) const {
    int const kind = kind_;
    int index = 0;
    ((kind == index++ ? visit(*reinterpret_cast<Kinds const*>(bytes_)) : void()), ...);
  }
#endif

 private:
  alignas(std::max({alignof(Kinds)...})) std::byte bytes_[std::max({sizeof(Kinds)...})]{};
  int kind_;
};

using AnyPairPotential = PairPotentials<AnyOf>;
using AnyBondedPotential = BondedPotentials<AnyOf>;

}  // namespace doppio::cuda
