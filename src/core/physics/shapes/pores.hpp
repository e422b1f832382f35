#pragma once

#include "physics/shapes/nearest.hpp"

namespace doppio {

struct SimplePore : Revolved {
  double length = 0, smoothing_radius = 0;

  /// The solid is all within `smoothing_radius` of a slab with a sharp-edged hole.
  DOPPIO_PORTABLE Nearest operator()(Vec3d const& point) const {
    Axial const at(point - center, unit_axis);
    double const in_hole = radius + smoothing_radius - at.r;
    double const above = std::fabs(at.z) - length / 2 + smoothing_radius;
    Vec3d const up = at.z < 0 ? -unit_axis : unit_axis;
    if (in_hole > 0 && above > 0) {
      return Nearest::around(above * up - in_hole * at.outward, smoothing_radius, up);
    }
    double const distance = std::fmax(in_hole, above) - smoothing_radius;
    return {distance, distance * (in_hole > above ? -at.outward : up)};
  }

  template <class Table> static void describe(Table& table) {
    table.shape("SimplePore", "An infinite slab with a round hole.");
    describe_axis(table, "axis", "That of the hole.");
    table.optional("length", &SimplePore::length, Bound::non_negative,
                   "The thickness of the slab.");
    table.optional("smoothing_radius", &SimplePore::smoothing_radius, Bound::non_negative,
                   "Rounds both rims.");
  }
};

struct Slitpore {
  double channel_width = 0, pore_mouth = 0, pore_width = 0, pore_length = 0, dividing_plane = 0;
  double upper_smoothing_radius = 0, lower_smoothing_radius = 0;

  DOPPIO_PORTABLE Nearest operator()(Vec3d const& point) const {
    double const headroom = pore_mouth + channel_width - point.z;
    Nearest const ceiling{headroom, {0, 0, -headroom}};
    if (headroom < channel_width / 2) return ceiling;
    Nearest floor = from_floor({std::fabs(point.x - dividing_plane), 0, point.z - pore_mouth});
    if (point.x < dividing_plane) floor.vector.x = -floor.vector.x;
    if (point.x == dividing_plane) floor.vector.x = 0;  // both sides are as near, and cancel
    return floor.distance > headroom ? ceiling : floor;
  }

  /// For one half of the slot, from the middle of its mouth: three straight pieces and two arcs.
  DOPPIO_PORTABLE Nearest from_floor(Vec3d const& p) const {
    double const upper = upper_smoothing_radius;
    double const lower = lower_smoothing_radius;
    Vec3d const lip{pore_width / 2 + upper, 0, -upper};
    Vec3d const groove{pore_width / 2 - lower, 0, lower - pore_length};
    Vec3d best{std::fmin(p.x - lip.x, 0.0), 0, p.z};
    auto const consider = [&](Vec3d const& vector) {
      if (norm2(vector) < norm2(best)) best = vector;
    };
    consider(from_segment(p - Vec3d{pore_width / 2, 0, lip.z}, {0, 0, groove.z - lip.z}));
    consider(from_segment(p + Vec3d{0, 0, pore_length}, {groove.x, 0, 0}));
    bool is_free = p.z > 0 || (p.x < pore_width / 2 && p.z > -pore_length);
    if (p.x <= lip.x && p.z >= lip.z) {
      Nearest const arc = Nearest::around(p - lip, upper, {0, 0, 1});
      consider(arc.vector);
      is_free = arc.distance > 0;
    }
    if (p.x >= groove.x && p.z <= groove.z) {
      Nearest const arc = Nearest::around(p - groove, lower, {0, 0, -1});
      consider(arc.vector);
      is_free = arc.distance < 0;
    }
    return {is_free ? norm(best) : -norm(best), best};
  }

  template <class Table> static void describe(Table& table) {
    using Self = Slitpore;
    constexpr Bound length = Bound::non_negative;
    table.shape("Slitpore",
                "A channel between two planes of constant z, with a slot along y in its floor.");
    table.optional("channel_width", &Self::channel_width, length, "From floor to ceiling.");
    table.optional("pore_mouth", &Self::pore_mouth, Bound::any, "The z of the floor.");
    table.optional("pore_width", &Self::pore_width, length, "Of the slot, along x.");
    table.optional("pore_length", &Self::pore_length, length, "The depth of the slot.");
    table.optional("dividing_plane", &Self::dividing_plane, Bound::any, "The x of its middle.");
    table.optional("upper_smoothing_radius", &Self::upper_smoothing_radius, length,
                   "Rounds its mouth.");
    table.optional("lower_smoothing_radius", &Self::lower_smoothing_radius, length,
                   "Rounds its bottom.");
  }
};

}  // namespace doppio
