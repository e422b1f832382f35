#include "neighbors/column_grid.hpp"

#include <algorithm>
#include <cmath>

namespace doppio {
namespace {

struct Bounds {
  Vec3d low, extent;
};

Bounds bounds_of(ColumnView<double const> position, std::span<Index const> members) {
  if (members.empty()) return {};
  Vec3d low = position.vector(members.front());
  Vec3d high = low;
  for (Index const i : members) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], position(i, axis));
      high[axis] = std::max(high[axis], position(i, axis));
    }
  }
  return {low, high - low};
}

/// The density that a member has around it, on average, counted in hashed cubes. Collisions add
/// less than one member to a cube.
double local_density(ColumnView<double const> position, std::span<Index const> members,
                     double edge) {
  auto const bits = std::bit_width(members.size() | 1U);
  std::vector<std::uint32_t> counts(std::size_t{1} << bits);
  double const per_length = 1 / edge;
  std::uint64_t pairs = 0;
  for (Index const i : members) {
    auto const place = [&](int axis) {
      return static_cast<std::uint64_t>(ColumnGrid::nearest_whole(position(i, axis) * per_length));
    };
    std::uint64_t const row = place(0) * 0x9E3779B97F4A7C15 + place(1) * 0xC2B2AE3D27D4EB4F;
    pairs += counts[((row >> (64 - bits)) + place(2)) & (counts.size() - 1)]++;
  }
  double const others = 2.0 * static_cast<double>(pairs) / std::max(1.0, 1.0 * members.size());
  return others * per_length * per_length * per_length;
}

}  // namespace

ColumnGrid::ColumnGrid(Particles const& particles, std::span<Index const> members, double range,
                       int per_cube) {
  auto const position = particles.read(column::position);
  auto const [low, extent] = bounds_of(position, members);
  double const volume =
      std::max(extent.x, range) * std::max(extent.y, range) * std::max(extent.z, range);
  double const density = std::max(static_cast<double>(members.size()) / volume,
                                  local_density(position, members, 2 * range));
  double const ideal = std::clamp(std::cbrt(per_cube / density), range / 16, widest * range);

  for (int axis = 0; axis < 2; ++axis) {
    // Whole columns span the members, since a sliver at the end would have long, thin clusters.
    double const span = std::max(extent[axis] * (1 + 1e-9), ideal);
    double const width = std::min(span / std::round(span / ideal), widest * range);
    centre_[axis] = std::fmod(low[axis], width) + (0.5 - 1e-10) * width;
    per_length_[axis] = 1 / width;
    reach_[axis] = static_cast<int>(range / width + 0.01) + 1;  // with room for rounding
  }
}

}  // namespace doppio
