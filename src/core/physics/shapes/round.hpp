#pragma once

// The plane, and the shapes that lie at a constant distance from a point, a line or a circle.

#include "physics/shapes/nearest.hpp"

namespace doppio {

struct Wall {
  Vec3d normal{1, 0, 0};
  double dist = 0;

  char const* prepare() {
    if (norm2(normal) == 0) return "the normal must not be zero";
    // A normal that has been read back, as from a checkpoint, must keep its bits.
    if (std::fabs(norm2(normal) - 1) > 2e-15) normal = unit(normal);
    return nullptr;
  }

  DOPPIO_PORTABLE Nearest operator()(Vec3d const& point) const {
    double const distance = dot(normal, point) - dist;
    return {distance, distance * normal};
  }

  template <class Table> static void describe(Table& table) {
    table.shape("Wall", "A plane. Particles belong on the side that its normal points to.");
    table.optional("normal", &Wall::normal, Bound::any, "It reads back with length 1.");
    table.optional("dist", &Wall::dist, Bound::any, "The plane's place along the normal.");
  }
};

struct Sphere : Solid {
  Vec3d center;
  double radius = 0;

  DOPPIO_PORTABLE Nearest operator()(Vec3d const& point) const {
    return Nearest::around(point - center, radius, {1, 0, 0}).times(direction);
  }

  template <class Table> static void describe(Table& table) {
    table.shape("Sphere", "A sphere.");
    table.optional("center", &Sphere::center, Bound::any, "Its centre.");
    table.optional("radius", &Sphere::radius, Bound::non_negative, "Its radius.");
    describe_direction(table);
  }
};

struct Cylinder : Revolved {
  double length = 0;
  bool open = false;

  DOPPIO_PORTABLE Nearest operator()(Vec3d const& point) const {
    Axial const at(point - center, unit_axis);
    double const side = at.r - radius;
    double const cap = std::fabs(at.z) - length / 2;
    Vec3d const from_side = side * at.outward;
    Vec3d const from_cap = (at.z < 0 ? -cap : cap) * unit_axis;
    if (cap > 0 && (open || side > 0)) {
      return {direction * norm(from_side + from_cap), from_side + from_cap};
    }
    return (open || side >= cap ? Nearest{side, from_side} : Nearest{cap, from_cap})
        .times(direction);
  }

  template <class Table> static void describe(Table& table) {
    table.shape("Cylinder", "A cylinder.");
    describe_axis(table, "axis", "Its radius.");
    table.optional("length", &Cylinder::length, Bound::non_negative, "Its full length.");
    describe_direction(table);
    table.optional("open", &Cylinder::open, Bound::any, "Whether it lacks the caps.");
  }
};

struct SpheroCylinder : Revolved {
  double length = 0;

  DOPPIO_PORTABLE Nearest operator()(Vec3d const& point) const {
    Axial const at(point - center, unit_axis);
    double const beyond = at.z - std::fmax(-length / 2, std::fmin(at.z, length / 2));
    return Nearest::around(at.r * at.outward + beyond * unit_axis, radius, at.outward)
        .times(direction);
  }

  template <class Table> static void describe(Table& table) {
    table.shape("SpheroCylinder", "A cylinder that ends in two hemispheres.");
    describe_axis(table, "axis", "Its radius.");
    table.optional("length", &SpheroCylinder::length, Bound::non_negative,
                   "Without the hemispheres.");
    describe_direction(table);
  }
};

struct Torus : Revolved {
  double tube_radius = 0;

  DOPPIO_PORTABLE Nearest operator()(Vec3d const& point) const {
    Axial const at(point - center, unit_axis);
    Vec3d const from_circle = (at.r - radius) * at.outward + at.z * unit_axis;
    return Nearest::around(from_circle, tube_radius, at.outward).times(direction);
  }

  template <class Table> static void describe(Table& table) {
    table.shape("Torus", "A ring.");
    describe_axis(table, "normal", "That of the tube's centre line.");
    table.optional("tube_radius", &Torus::tube_radius, Bound::non_negative, "That of the tube.");
    describe_direction(table);
  }
};

}  // namespace doppio
