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

/// The rare case of Box::fold, which stands apart so that the usual one costs no call.
DOPPIO_PORTABLE inline FoldedCoordinate fold_from_outside(double coordinate, double edge) {
  double turns = std::floor(coordinate / edge);
  double inside = std::fma(-turns, edge, coordinate);
  if (inside < 0) {
    inside += edge;
    turns -= 1;
  }
  if (inside >= edge) return {0, turns + 1};
  return {inside, turns};
}

/// Lees-Edwards boundaries at one time: the image above the box along `normal` is displaced along
/// `along` by `offset`, and moves at `velocity`.
///
/// A stored position may lie in any image, and then slides with it, so that no particle jumps
/// between two list builds. A stored velocity is always that of the particle inside the box.
struct Shear {
  bool active = false;
  int along = 0, normal = 0;
  double offset = 0, velocity = 0;

  bool operator==(Shear const&) const = default;
};

/// The cell [0, edges) of the simulation. Along an open axis particles may lie anywhere.
struct Box {
  Vec3d edges{1, 1, 1};
  Vec3<bool> periodic{true, true, true};
  Shear shear;

  DOPPIO_PORTABLE double volume() const { return edges.x * edges.y * edges.z; }

  DOPPIO_PORTABLE Vec3d minimum_image(Vec3d separation) const {
    if (shear.active)
      separation -= along_axis(shear.along, layers_across(separation) * shear.offset);
    for (int axis = 0; axis < 3; ++axis) {
      if (periodic[axis] && std::fabs(separation[axis]) > 0.5 * edges[axis]) {
        separation[axis] -= edges[axis] * std::rint(separation[axis] / edges[axis]);
      }
    }
    return separation;
  }

  /// On a periodic axis the result is strictly below the edge, whatever the rounding.
  DOPPIO_FORMULA FoldedCoordinate fold(double coordinate, int axis) const {
    double const edge = edges[axis];
    if ((coordinate >= 0 && coordinate < edge) || !periodic[axis]) return {coordinate, 0};
    return fold_from_outside(coordinate, edge);
  }

  DOPPIO_PORTABLE double unfold(double coordinate, double turns, int axis) const {
    return coordinate + turns * edges[axis];
  }
  DOPPIO_PORTABLE Vec3d unfolded(Vec3d const& position, Vec3i const& image) const {
    return {unfold(position.x, image.x, 0), unfold(position.y, image.y, 1),
            unfold(position.z, image.z, 2)};
  }

  /// How many images above the box a position lies along the normal of the shear; 0 without shear.
  DOPPIO_PORTABLE double layer_of(Vec3d const& position) const {
    return shear.active ? fold(position[shear.normal], shear.normal).turns : 0;
  }
  /// The same for a separation, from its minimum image.
  DOPPIO_PORTABLE double layers_across(Vec3d const& separation) const {
    return shear.active ? std::rint(separation[shear.normal] / edges[shear.normal]) : 0;
  }
  /// Takes the offset of its image off a position, after which each axis folds by itself.
  DOPPIO_PORTABLE Vec3d unsheared(Vec3d const& position) const {
    return shear.active ? position - along_axis(shear.along, layer_of(position) * shear.offset)
                        : position;
  }
  DOPPIO_PORTABLE Vec3d folded(Vec3d const& position) const {
    Vec3d const straight = unsheared(position);
    return {fold(straight.x, 0).inside, fold(straight.y, 1).inside, fold(straight.z, 2).inside};
  }
  /// From the box to one of its images.
  DOPPIO_PORTABLE Vec3d translation(Vec3d const& turns) const {
    return times(turns, edges) + along_axis(shear.along, turns[shear.normal] * shear.offset);
  }
  /// The velocity of a particle's image at `position`.
  DOPPIO_PORTABLE Vec3d velocity_at(Vec3d const& position, Vec3d const& velocity) const {
    return velocity + along_axis(shear.along, layer_of(position) * shear.velocity);
  }
  /// The linear profile of the shear, which is at rest in the middle of the box.
  DOPPIO_PORTABLE Vec3d flow_at(Vec3d const& position) const {
    if (!shear.active) return {};
    double const height = fold(position[shear.normal], shear.normal).inside;
    return along_axis(shear.along, shear.velocity * (height / edges[shear.normal] - 0.5));
  }

  /// Of a first particle, relative to the nearest image of a second.
  DOPPIO_PORTABLE Vec3d relative_velocity(Vec3d const& first, Vec3d const& first_velocity,
                                          Vec3d const& second, Vec3d const& second_velocity) const {
    double const layers = layer_of(first) - layer_of(second) - layers_across(first - second);
    return first_velocity - second_velocity + along_axis(shear.along, layers * shear.velocity);
  }
  /// How far an adjacent image has moved since the box was `earlier`, at most.
  DOPPIO_PORTABLE double image_drift(Box const& earlier) const {
    return norm(edges - earlier.edges) + std::fabs(shear.offset - earlier.shear.offset);
  }

  /// Half the shortest periodic edge: within this range a particle meets one image of another.
  double unique_range() const {
    double range = HUGE_VAL;
    for (int axis = 0; axis < 3; ++axis) {
      if (periodic[axis]) range = std::fmin(range, edges[axis] / 2);
    }
    return range;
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
