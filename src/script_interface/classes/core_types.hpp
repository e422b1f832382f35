#pragma once

#include "base/bound.hpp"
#include "base/limits.hpp"
#include "base/vector.hpp"
#include "script_interface/object/codec.hpp"

namespace doppio::script {

template <class T> struct Codec<Vec3<T>> : FixedCodec<Vec3<T>, T, 3> {};

inline constexpr Range id_range{.lowest = 0, .highest = limits::highest_id};
inline constexpr Range type_range{.lowest = 0, .highest = limits::highest_type};

inline Range to_range(Bound bound) {
  if (bound == Bound::positive) return positive;
  return bound == Bound::non_negative ? non_negative : Range{};
}

}  // namespace doppio::script
