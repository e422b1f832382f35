#pragma once

#include "physics/shapes/nearest.hpp"

namespace doppio {

struct Rhomboid : Solid {
  Vec3d corner, a, b, c;

  /// The nearest point lies on one of the twelve edges, or inside one of the six faces.
  DOPPIO_PORTABLE Nearest operator()(Vec3d const& point) const {
    Vec3d const p = point - corner;
    Vec3d best = p;
    auto const consider = [&](Vec3d const& vector) {
      if (norm2(vector) < norm2(best)) best = vector;
    };
    Vec3<Vec3d> const edges{a, b, c};
    bool inside = true;
    for (int k = 0; k < 3; ++k) {
      Vec3d const& own = edges[k];
      Vec3d const& u = edges[(k + 1) % 3];
      Vec3d const& v = edges[(k + 2) % 3];
      for (int start = 0; start < 4; ++start) {
        consider(
            from_segment(p - (start % 2 == 1 ? u : Vec3d()) - (start >= 2 ? v : Vec3d()), own));
      }
      Vec3d const normal = cross(u, v);
      double const area2 = norm2(normal);
      double const height = dot(p, normal) / dot(own, normal);
      inside = inside && height >= 0 && height <= 1;
      for (int face = 0; face < 2 && area2 > 0; ++face) {
        Vec3d const q = face == 0 ? p : p - own;
        double const along_u = dot(cross(q, v), normal) / area2;
        double const along_v = dot(cross(u, q), normal) / area2;
        if (std::fabs(along_u - 0.5) <= 0.5 && std::fabs(along_v - 0.5) <= 0.5) {
          consider((dot(q, normal) / area2) * normal);
        }
      }
    }
    return {(inside ? -direction : direction) * norm(best), best};
  }

  template <class Table> static void describe(Table& table) {
    table.shape("Rhomboid", "A parallelepiped.");
    table.optional("corner", &Rhomboid::corner, Bound::any, "Where the three edges start.");
    table.optional("a", &Rhomboid::a, Bound::any, "The first edge.");
    table.optional("b", &Rhomboid::b, Bound::any, "The second edge.");
    table.optional("c", &Rhomboid::c, Bound::any, "The third edge.");
    describe_direction(table);
  }
};

}  // namespace doppio
