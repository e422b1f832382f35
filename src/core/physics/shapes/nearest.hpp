#pragma once

#include "base/bound.hpp"
#include "base/vector.hpp"

#include <cmath>

namespace doppio {

/// A shape as seen from a point.
struct Nearest {
  double distance;  ///< positive where particles belong
  Vec3d vector;     ///< from the nearest point of the surface

  /// A point that is `vector` away from the core of a body which is `radius` thick around it.
  /// `outward` is taken if the point is on the core itself.
  DOPPIO_PORTABLE static Nearest around(Vec3d const& vector, double radius, Vec3d const& outward) {
    double const length = norm(vector);
    return {length - radius, (length - radius) * (length > 0 ? (1 / length) * vector : outward)};
  }

  DOPPIO_PORTABLE Nearest times(double direction) const { return {direction * distance, vector}; }
};

/// Some unit vector at a right angle to a unit vector.
DOPPIO_PORTABLE inline Vec3d perpendicular(Vec3d const& axis) {
  return unit(cross(axis, std::fabs(axis.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0}));
}

/// The vector to `point` from the nearest point of the segment from the origin to `edge`.
DOPPIO_PORTABLE inline Vec3d from_segment(Vec3d const& point, Vec3d const& edge) {
  double const share = norm2(edge) > 0 ? dot(point, edge) / norm2(edge) : 0;
  return point - std::fmax(0.0, std::fmin(share, 1.0)) * edge;
}

/// A point in cylindrical coordinates.
struct Axial {
  double r, z;
  Vec3d outward;

  DOPPIO_PORTABLE Axial(Vec3d const& from_centre, Vec3d const& axis) : z(dot(from_centre, axis)) {
    // Two cross products stay at a right angle to the axis, however near it the point is.
    Vec3d const across = cross(cross(axis, from_centre), axis);
    r = norm(across);
    outward = r > 0 ? (1 / r) * across : perpendicular(axis);
  }
};

/// What the shapes that have an inside share.
struct Solid {
  double direction = 1;

  char const* prepare() const {
    return std::fabs(direction) == 1 ? nullptr : "direction must be 1 or -1";
  }
  template <class Table> static void describe_direction(Table& table) {
    table.optional("direction", &Solid::direction, Bound::any,
                   "1 if particles belong outside, -1 if inside.");
  }
};

/// What the shapes of revolution share.
struct Revolved : Solid {
  Vec3d center, axis{1, 0, 0};
  double radius = 0;
  Vec3d unit_axis;

  char const* prepare() {
    unit_axis = unit(axis);
    return norm2(axis) > 0 ? Solid::prepare() : "the axis must not be zero";
  }
  template <class Table>
  static void describe_axis(Table& table, char const* name, char const* radius_help) {
    table.optional("center", &Revolved::center, Bound::any, "The middle of the axis.");
    table.optional(name, &Revolved::axis, Bound::any, "The direction of the axis.");
    table.optional("radius", &Revolved::radius, Bound::non_negative, radius_help);
  }
};

}  // namespace doppio
