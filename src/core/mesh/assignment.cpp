#include "mesh/assignment.hpp"

#include <algorithm>

namespace doppio {
namespace {

/// Calls `visit(index, weight)` for the mesh points around point i.
template <class Visit>
void for_each_near(MeshGeometry const& mesh, MeshPoints const& points, std::size_t i,
                   Brick const& brick, Visit visit) {
  Vec3i first;
  std::array<std::array<double, MeshGeometry::highest_order>, 3> weights{};
  for (int axis = 0; axis < 3; ++axis) {
    Stencil const stencil = mesh.stencil(points.position(i, axis), axis);
    first[axis] = stencil.first;
    spline_weights(mesh.order, stencil.fraction, weights[axis].data());
  }
  for (int x = 0; x < mesh.order; ++x) {
    for (int y = 0; y < mesh.order; ++y) {
      std::size_t const row = brick.index(first.x + x, first.y + y, first.z);
      double const weight = points.amount[i] * weights[0][x] * weights[1][y];
      for (int z = 0; z < mesh.order; ++z) visit(row + z, weight * weights[2][z]);
    }
  }
}

void spread(MeshGeometry const& mesh, MeshPoints const& points, Brick const& brick,
            double* values) {
  for (std::size_t i = 0; i < points.count; ++i) {
    for_each_near(mesh, points, i, brick, [&](std::size_t k, double share) { values[k] += share; });
  }
}

void gather(MeshGeometry const& mesh, MeshPoints const& points, Brick const& brick,
            Assignment::Field const& field, ColumnView<double> sums) {
  for (std::size_t i = 0; i < points.count; ++i) {
    Vec3d sum;
    for_each_near(mesh, points, i, brick, [&](std::size_t k, double share) {
      sum += share * Vec3d{field[0][k], field[1][k], field[2][k]};
    });
    sums.add(i, sum);
  }
}

}  // namespace

Brick Brick::around(MeshGeometry const& mesh, std::span<MeshPoints const> groups) {
  Brick brick;
  for (int axis = 0; axis < 3; ++axis) {
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    for (MeshPoints const& points : groups) {
      for (std::size_t i = 0; i < points.count; ++i) {
        lowest = std::min(lowest, points.position(i, axis));
        highest = std::max(highest, points.position(i, axis));
      }
    }
    if (lowest > highest) return {};
    // Another loop may round a point on a face the other way.
    constexpr double doubt = 1e-6;
    double const margin = doubt / mesh.per_spacing[axis];
    brick.first[axis] = mesh.stencil(lowest - margin, axis).first;
    brick.extent[axis] =
        mesh.stencil(highest + margin, axis).first + mesh.order - brick.first[axis];
  }
  return brick;
}

Assignment Assignment::scalar() { return {doppio::spread, doppio::gather}; }

}  // namespace doppio
