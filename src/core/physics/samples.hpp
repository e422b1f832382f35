#pragma once

#include "base/portable.hpp"

#include <cmath>
#include <cstddef>

namespace doppio {

/// Numbers that a formula refers to, in the memory of whoever evaluates it. A formula that has any
/// offers `for_each_samples(visit)`, through which its owner copies them and points it at the copy.
struct Samples {
  double const* data = nullptr;
  std::size_t size = 0;
};

/// A text that a formula only keeps, with a number for each byte.
struct Letters : Samples {};

/// Linear between the two or more samples, which lie at 0, 1, 2 and so on. Constant beyond them.
template <class Real> DOPPIO_FORMULA Real interpolate(Samples const& samples, Real place) {
  auto const last = static_cast<int>(samples.size) - 1;
  place = place > 0 ? (place < Real(last) ? place : Real(last)) : Real(0);
  int const below = static_cast<int>(place) - (place == Real(last) ? 1 : 0);
  auto const first = static_cast<Real>(samples.data[below]);
  return first + (place - Real(below)) * (static_cast<Real>(samples.data[below + 1]) - first);
}

}  // namespace doppio
