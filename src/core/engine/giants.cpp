#include "engine/giants.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace doppio {
namespace {

/// Every rank, and on a device every particle, looks at all giants.
constexpr double most_giants = 2'000;
constexpr double fewest_others_per_giant = 20;
/// Giants are slow to treat, and so must shorten the search to this share.
constexpr double worthwhile_range = 0.6;

}  // namespace

std::vector<double> count_classes(Particles const& particles, PairMatrix const& matrix) {
  std::vector<double> counts(matrix.classes() + 1);
  auto const types = particles.read(column::type);
  for (std::size_t i = 0; i < particles.size(); ++i)
    ++counts[matrix.class_of(types.value_or(i, 0))];
  return counts;
}

std::vector<bool> choose_giants(PairMatrix const& matrix, std::span<double const> counts) {
  std::vector<int> rarest_first;
  for (int type_class = 0; type_class < matrix.classes(); ++type_class) {
    if (counts[type_class] > 0) rarest_first.push_back(type_class);
  }
  std::ranges::sort(rarest_first, {}, [&](int k) { return std::pair(counts[k], k); });

  // What is left to search if the first k classes are giants.
  std::vector<double> range_without(rarest_first.size() + 1);
  for (std::size_t k = rarest_first.size(); k-- > 0;) {
    range_without[k] = range_without[k + 1];
    for (int const other : std::span(rarest_first).subspan(k)) {
      range_without[k] = std::max(range_without[k], matrix(rarest_first[k], other).range);
    }
  }

  double room =
      std::min(most_giants, std::reduce(counts.begin(), counts.end()) / fewest_others_per_giant);
  std::size_t chosen = 0;
  for (std::size_t k = 1; k <= rarest_first.size(); ++k) {
    room -= counts[rarest_first[k - 1]];
    if (room < 0 || range_without[k] == 0) break;
    if (range_without[k] < worthwhile_range * range_without[chosen]) chosen = k;
  }
  std::vector<bool> is_giant(counts.size());
  for (int const type_class : std::span(rarest_first).first(chosen)) is_giant[type_class] = true;
  return is_giant;
}

}  // namespace doppio
