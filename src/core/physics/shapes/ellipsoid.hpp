#pragma once

#include "physics/shapes/nearest.hpp"

namespace doppio {

struct Ellipsoid : Solid {
  Vec3d center;
  double a = 1, b = 1;

  struct OnEllipse {
    double along_major, along_minor;
  };

  /// The point of an ellipse that is nearest to (x, y), in the first quadrant.
  ///
  /// It is (major^2 x / (u + excess), minor^2 y / u) for the u that puts this on the ellipse. That
  /// condition is convex in u, so Newton's method climbs to it from below without overshooting.
  DOPPIO_PORTABLE static OnEllipse nearest(double major, double minor, double x, double y) {
    double const excess = major * major - minor * minor;
    double u = std::fmax(minor * y, major * x - excess);
    if (u <=
        1e-30 * minor * minor) {  // on the major axis, so deep that the nearest point is off it
      double const cosine = excess > 0 ? std::fmin(major * x / excess, 1.0) : 0;
      return {major * cosine, minor * std::sqrt(1 - cosine * cosine)};
    }
    for (int iteration = 0; iteration < 200; ++iteration) {
      double const cosine = major * x / (u + excess);
      double const sine = minor * y / u;
      double const step = (cosine * cosine + sine * sine - 1) /
                          (2 * (cosine * cosine / (u + excess) + sine * sine / u));
      u += step;
      if (step <= 1e-15 * u) break;
    }
    return {major * major * x / (u + excess), minor * minor * y / u};
  }

  DOPPIO_PORTABLE Nearest operator()(Vec3d const& point) const {
    Axial const at(point - center, {1, 0, 0});
    double const x = std::fabs(at.z);
    OnEllipse const foot = a >= b ? nearest(a, b, x, at.r) : nearest(b, a, at.r, x);
    double const along = x - (a >= b ? foot.along_major : foot.along_minor);
    double const across = at.r - (a >= b ? foot.along_minor : foot.along_major);
    Vec3d const vector = Vec3d{at.z < 0 ? -along : along, 0, 0} + across * at.outward;
    bool const inside = x * x / (a * a) + at.r * at.r / (b * b) < 1;
    return {(inside ? -direction : direction) * norm(vector), vector};
  }

  template <class Table> static void describe(Table& table) {
    table.shape("Ellipsoid", "An ellipsoid of revolution about x.");
    table.optional("center", &Ellipsoid::center, Bound::any, "Its centre.");
    table.optional("a", &Ellipsoid::a, Bound::positive, "The semi-axis along x.");
    table.optional("b", &Ellipsoid::b, Bound::positive, "The semi-axis along y and z.");
    describe_direction(table);
  }
};

}  // namespace doppio
