#include "electrostatics/census.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace doppio {

std::vector<Index> find_charged(Particles const& particles) {
  auto const charge = particles.read(column::charge);
  std::vector<Index> charged;
  for (Index i = 0; charge && i < std::ssize(particles); ++i) {
    if (charge(i) != 0) charged.push_back(i);
  }
  return charged;
}

ChargeTotals count_charges(Particles const& particles, Communicator const& ranks) {
  auto const charge = particles.read(column::charge);
  ChargeTotals own{.smallest = HUGE_VAL};
  long double net = 0;  // the test of neutrality is near the rounding of a double
  for (std::size_t i = 0; charge && i < particles.size(); ++i) {
    if (charge(i) == 0) continue;
    own.count += 1;
    net += charge(i);
    own.absolute += std::abs(charge(i));
    own.squares += charge(i) * charge(i);
    own.smallest = std::min(own.smallest, std::abs(charge(i)));
  }
  std::array sums{own.count, static_cast<double>(net), own.absolute, own.squares};
  ranks.sum(sums);
  return {sums[0], sums[1], sums[2], sums[3], ranks.min(own.smallest)};
}

double crowding_of(State const& state, ChargeTotals const& totals, Communicator const& ranks) {
  constexpr double charges_per_cell = 2;
  constexpr double most_cells = 64;  // along an axis
  // The result has steps, so that the rounding of sums over ranks cannot change a tuning.
  constexpr double steps = 16;

  Box const& box = *state.box;
  double const width = std::cbrt(box.volume() * charges_per_cell / totals.count);
  Vec3i cells;
  for (int axis = 0; axis < 3; ++axis) {
    cells[axis] =
        static_cast<int>(std::clamp(std::round(box.edges[axis] / width), 1.0, most_cells));
  }
  int const count = cells.x * cells.y * cells.z;
  std::vector<double> sums(count + 1);  // the last is that of q^4
  auto const charge = state.particles.read(column::charge);
  auto const position = state.particles.read(column::position);
  for (std::size_t i = 0; charge && i < state.particles.size(); ++i) {
    Vec3d const place = over(box.folded(position.vector(i)), box.edges);
    int cell = 0;
    for (int axis = 0; axis < 3; ++axis) {
      cell = cell * cells[axis] +
             std::min(static_cast<int>(place[axis] * cells[axis]), cells[axis] - 1);
    }
    sums[cell] += std::pow(charge(i), 2);
    sums.back() += std::pow(charge(i), 4);
  }
  ranks.sum(sums);
  double pairs = -sums.back();
  for (int cell = 0; cell < count; ++cell) pairs += sums[cell] * sums[cell];
  double const crowding = count * pairs / (totals.squares * totals.squares);
  return std::max(1.0, std::ceil(steps * crowding - 1 / std::numbers::pi) / steps);
}

}  // namespace doppio
