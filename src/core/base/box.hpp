#pragma once

#include "base/limits.hpp"
#include "base/portable.hpp"
#include "base/vector.hpp"

#include <cmath>

namespace doppio {

/// A coordinate inside the box, and the number of edges that were taken off it.
struct FoldedCoordinate {
  double inside, turns;
};

/// The cell [0, edges) of the simulation. Along an open axis particles may lie anywhere.
struct Box {
  Vec3d edges{1, 1, 1};
  Vec3<bool> periodic{true, true, true};

  DOPPIO_PORTABLE double volume() const { return edges.x * edges.y * edges.z; }

  DOPPIO_PORTABLE Vec3d minimum_image(Vec3d separation) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (periodic[axis] && std::fabs(separation[axis]) > 0.5 * edges[axis]) {
        separation[axis] -= edges[axis] * std::rint(separation[axis] / edges[axis]);
      }
    }
    return separation;
  }

  /// On a periodic axis the result is strictly below the edge, whatever the rounding.
  DOPPIO_PORTABLE FoldedCoordinate fold(double coordinate, int axis) const {
    double const edge = edges[axis];
    if (!periodic[axis] || (coordinate >= 0 && coordinate < edge)) return {coordinate, 0};
    double turns = std::floor(coordinate / edge);
    double inside = std::fma(-turns, edge, coordinate);
    if (inside < 0) {
      inside += edge;
      turns -= 1;
    }
    if (inside >= edge) return {0, turns + 1};
    return {inside, turns};
  }

  DOPPIO_PORTABLE double unfold(double coordinate, double turns, int axis) const {
    return coordinate + turns * edges[axis];
  }

  /// Whether a particle may be put at this unfolded coordinate.
  DOPPIO_PORTABLE bool can_hold(double coordinate, int axis) const {
    return std::fabs(coordinate) < limits::boxes_from_origin * edges[axis];
  }

  /// Whether a particle may move this far in one step. False for NaN.
  DOPPIO_PORTABLE bool allows_step(Vec3d const& move) const {
    Vec3d const longest = limits::boxes_per_step * edges;
    return std::fabs(move.x) <= longest.x && std::fabs(move.y) <= longest.y &&
           std::fabs(move.z) <= longest.z;
  }

  bool operator==(Box const&) const = default;
};

}  // namespace doppio
