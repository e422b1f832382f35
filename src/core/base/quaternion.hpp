#pragma once

#include "base/portable.hpp"
#include "base/vector.hpp"

#include <cmath>

namespace doppio {

/// A rotation from the frame of a body to that of the lab. It need not have length 1.
struct Quaternion {
  double scalar = 1;
  Vec3d vector;

  /// A right-handed turn about `angle`, by its length.
  DOPPIO_PORTABLE static Quaternion turn(Vec3d const& angle) {
    double const size = norm(angle);
    if (size == 0) return {};
    return {std::cos(size / 2), (std::sin(size / 2) / size) * angle};
  }

  DOPPIO_PORTABLE friend Quaternion operator*(Quaternion const& a, Quaternion const& b) {
    return {a.scalar * b.scalar - dot(a.vector, b.vector),
            a.scalar * b.vector + b.scalar * a.vector + cross(a.vector, b.vector)};
  }

  DOPPIO_PORTABLE double length2() const { return scalar * scalar + norm2(vector); }
  DOPPIO_PORTABLE Quaternion normalised() const {
    double const factor = 1 / std::sqrt(length2());
    return {factor * scalar, factor * vector};
  }

  DOPPIO_PORTABLE Vec3d to_lab(Vec3d const& in_body) const {
    Vec3d const twist = (2 / length2()) * cross(vector, in_body);
    return in_body + scalar * twist + cross(vector, twist);
  }
  DOPPIO_PORTABLE Vec3d to_body(Vec3d const& in_lab) const {
    return Quaternion{-scalar, vector}.to_lab(in_lab);
  }
  /// The body's z axis.
  DOPPIO_PORTABLE Vec3d director() const { return to_lab({0, 0, 1}); }
};

}  // namespace doppio
