#pragma once

#include "physics/shapes/nearest.hpp"

namespace doppio {

/// The two directions have length 1, and are at a right angle.
struct CylindricalFrame {
  Vec3d center, axis{0, 0, 1}, orientation{1, 0, 0};
};

struct HollowConicalFrustum : Solid {
  CylindricalFrame frame;
  double r1 = 0, r2 = 0, length = 0, thickness = 0, central_angle = 0;

  /// The sheet is a fan of straight lines, and the nearest is the one nearest in angle.
  DOPPIO_PORTABLE Nearest operator()(Vec3d const& point) const {
    Vec3d const p = point - frame.center;
    Vec3d outward = Axial(p, frame.axis).outward;
    if (central_angle > 0 && dot(outward, frame.orientation) > std::cos(central_angle / 2)) {
      Vec3d const side = cross(frame.axis, frame.orientation);
      outward = std::cos(central_angle / 2) * frame.orientation +
                std::copysign(std::sin(central_angle / 2), dot(outward, side)) * side;
    }
    Vec3d const start = r2 * outward - (length / 2) * frame.axis;
    Vec3d const line = (r1 - r2) * outward + length * frame.axis;
    return Nearest::around(from_segment(p - start, line), thickness / 2, outward).times(direction);
  }

  template <class Table> static void describe(Table& table) {
    using Self = HollowConicalFrustum;
    constexpr Bound size = Bound::non_negative;
    table.shape("HollowConicalFrustum", "A conical sheet with open ends and rounded edges.");
    table.required("cyl_transform_params", &Self::frame,
                   "A math.CylindricalTransformationParameters.");
    table.optional("r1", &Self::r1, size, "The radius at the end that the axis points to.");
    table.optional("r2", &Self::r2, size, "The radius at the other end.");
    table.optional("length", &Self::length, size, "Along the axis.");
    table.optional("thickness", &Self::thickness, size, "Of the sheet.");
    describe_direction(table);
    table.optional("central_angle", &Self::central_angle, size,
                   "Of a sector that is cut out around the frame's orientation.");
  }
};

}  // namespace doppio
