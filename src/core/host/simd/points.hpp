#pragma once

#include "base/limits.hpp"

#include <array>
#include <cstddef>
#include <span>

namespace doppio::host {

/// A position or a force with a fourth value of zero. One instruction moves it, and it touches one
/// cache line where the columns touch three, which counts where particles are visited out of order.
struct alignas(32) Point {
  std::array<double, 4> values;
};

/// Pairs of places in an array of points.
struct IndexPairs {
  std::span<Index const> first, second;

  std::size_t size() const { return first.size(); }
  IndexPairs part(std::size_t begin, std::size_t count) const {
    return {first.subspan(begin, count), second.subspan(begin, count)};
  }
};

}  // namespace doppio::host
