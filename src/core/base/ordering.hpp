#pragma once

#include "base/limits.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>
#include <vector>

namespace doppio {

/// The indices below `count` by ascending `key_of(i)`, and among equal keys by themselves. Each key
/// is worked out once.
template <class KeyOf> std::vector<Index> ordered_by(std::size_t count, KeyOf key_of) {
  std::vector<std::pair<std::invoke_result_t<KeyOf, Index>, Index>> keyed(count);
  for (Index i = 0; i < std::ssize(keyed); ++i) keyed[i] = {key_of(i), i};
  std::ranges::sort(keyed);
  std::vector<Index> order(count);
  std::ranges::transform(keyed, order.begin(), [](auto const& entry) { return entry.second; });
  return order;
}

}  // namespace doppio
