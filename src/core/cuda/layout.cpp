#include "cuda/layout.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace doppio::cuda {
namespace {

constexpr double counts_per_period = 0x1p32;

/// In units of the shortest cutoff, which then has 2^23 counts: the resolution of a float.
constexpr double longest_period_in_cutoffs = 512;

/// A listed pair must stay well within half a period, and a period may be half the longest.
constexpr double least_period_in_ranges = 16;

Vec3d choose_periods(Box const& box, Ranges const& ranges) {
  double const range = ranges.longest_cutoff + ranges.skin;
  double const longest =
      std::max(longest_period_in_cutoffs * ranges.shortest_cutoff, least_period_in_ranges * range);
  Vec3d periods;
  for (int axis = 0; axis < 3; ++axis) {
    double const edge = box.edges[axis];
    periods[axis] = box.periodic[axis] ? edge / std::ceil(edge / longest) : longest;
  }
  return periods;
}

CellGrid choose_grid(Vec3d const& periods, std::size_t particles, double range) {
  Vec3i repeats{1, 1, 1};
  auto const extent = [&](int axis) { return periods[axis] / repeats[axis]; };
  auto const ranges_along = [&](int axis) {
    return std::max(1.0, std::floor(extent(axis) / range));
  };
  auto const cubes = [&] { return ranges_along(0) * ranges_along(1) * ranges_along(2); };

  auto const count = static_cast<double>(particles);
  double const most_cubes = std::clamp(count / 2, 64.0, 0x1p26);
  while (cubes() > most_cubes) {
    ++repeats[std::ranges::max({0, 1, 2}, {}, ranges_along)];
  }

  // Shorter cells offer fewer candidates in vain, as long as they are not mostly empty.
  double const cells_per_range = count > 10 * cubes() ? 8 : 4;
  CellGrid grid{.repeats = repeats};
  for (int axis = 0; axis < 3; ++axis) {
    grid.cells[axis] = static_cast<int>((axis == 0 ? cells_per_range : 1) * ranges_along(axis));
    grid.width[axis] = static_cast<float>(extent(axis) / grid.cells[axis]);
  }
  return grid;
}

}  // namespace

void Lattice::follow(Box const& box) {
  per_period = over(periods_per_edge, box.edges);
  for (int axis = 0; axis < 3; ++axis)
    unit[axis] = static_cast<float>(1 / (per_period[axis] * counts_per_period));
}

Layout::Layout(Box const& box, std::size_t particles, Ranges const& ranges) {
  Vec3d const periods = choose_periods(box, ranges);
  double resolution = 0;
  for (int axis = 0; axis < 3; ++axis) {
    lattice.per_period[axis] = 1 / periods[axis];
    lattice.unit[axis] = static_cast<float>(periods[axis] / counts_per_period);
    lattice.periods_per_edge[axis] = box.edges[axis] / periods[axis];
    lattice.ambiguous |= !box.periodic[axis] || periods[axis] != box.edges[axis];
    double const across_the_boundary = box.periodic[axis] ? 0x1p-50 * box.edges[axis] : 0;
    resolution = std::max(resolution, lattice.unit[axis] + across_the_boundary);
  }

  // A pair's distance and both displacements are each off by up to sqrt(3) counts, and by a few
  // roundings of a float.
  double const range = ranges.longest_cutoff + ranges.skin;
  double const margin = 8 * resolution + 1e-5 * range;
  padding = static_cast<float>(ranges.skin + margin);
  half_skin2 = static_cast<float>(ranges.skin * ranges.skin / 4);
  grid = choose_grid(periods, particles, ranges.usual_cutoff + ranges.skin + margin);
}

Layout Layout::without_pairs(Box const& box, std::size_t particles) {
  double const spacing = std::cbrt(box.volume() / static_cast<double>(particles + 1));
  Layout layout(box, particles, {.shortest_cutoff = spacing, .longest_cutoff = spacing, .skin = 0});
  layout.lattice.ambiguous = true;  // nothing tells what resolution the bonds need
  layout.half_skin2 = std::numeric_limits<float>::infinity();
  return layout;
}

double preferred_skin(double cutoff, double density) {
  // A build costs about the same for few neighbours as for many, so few call for a wider skin.
  double const neighbours = 4 * std::numbers::pi / 3 * cutoff * cutoff * cutoff * density;
  return cutoff * std::clamp(1.2 / std::sqrt(neighbours), 0.08, 0.6);
}

}  // namespace doppio::cuda
