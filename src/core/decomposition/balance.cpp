#include "decomposition/balance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <vector>

namespace doppio {
namespace {

constexpr int ticks_per_brick = DomainGrid::ticks_per_brick;

/// With fewer, a step is mostly communication, which even bricks keep lowest.
constexpr int fewest_per_rank = 200;
/// Of a layer's share. Within this an even cut stays, and particles need not migrate.
constexpr double tolerance = 0.005;
constexpr int thinnest_brick = 4;

/// `below[t]` counts the particles below tick t.
std::vector<int> cuts_for(std::span<double const> below, int bricks) {
  double const share = below.back() / bricks;
  std::vector<int> cuts(bricks + 1);
  cuts.back() = bricks * ticks_per_brick;
  for (int k = 1; k < bricks; ++k) {
    auto const error = [&](int tick) { return std::fabs(below[tick] - k * share); };
    int tick = static_cast<int>(std::ranges::lower_bound(below, k * share) - below.begin());
    if (error(tick - 1) < error(tick)) --tick;
    if (error(k * ticks_per_brick) <= error(tick) + tolerance * share) tick = k * ticks_per_brick;
    cuts[k] =
        std::clamp(tick, cuts[k - 1] + thinnest_brick, cuts.back() - (bricks - k) * thinnest_brick);
  }
  return cuts;
}

}  // namespace

void balance(DomainGrid& grid, Particles const& particles, Communicator const& ranks) {
  if (ranks.size() == 1) return;
  Vec3i const bricks = grid.shape();
  std::vector<double> counts(ticks_per_brick * (bricks.x + bricks.y + bricks.z) + 3);
  auto const for_each_divided_axis = [&](auto visit) {
    std::span rest(counts);
    for (int axis = 0; axis < 3; ++axis) {
      std::size_t const length = ticks_per_brick * bricks[axis] + 1;
      if (bricks[axis] > 1) visit(axis, rest.first(length));
      rest = rest.subspan(length);
    }
  };
  auto const position = particles.read(column::position);
  for_each_divided_axis([&](int axis, std::span<double> own) {
    for (std::size_t i = 0; i < particles.size(); ++i)
      ++own[grid.tick_of(position(i, axis), axis) + 1];
  });
  ranks.sum(counts);
  for_each_divided_axis([&](int axis, std::span<double> below) {
    std::inclusive_scan(below.begin(), below.end(), below.begin());
    if (below.back() >= fewest_per_rank * ranks.size())
      grid.set_cuts(axis, cuts_for(below, bricks[axis]));
  });
}

}  // namespace doppio
