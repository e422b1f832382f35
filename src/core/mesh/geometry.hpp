#pragma once

#include "base/portable.hpp"
#include "base/vector.hpp"

#include <cmath>
#include <cstddef>

namespace doppio {

/// Where a point's B-spline begins along one axis.
struct Stencil {
  int first;        ///< the lowest mesh point, not wrapped into the mesh
  double fraction;  ///< from 0 to 1
};

/// A periodic mesh, and the B-splines that join points to it.
struct MeshGeometry {
  static constexpr int highest_order = 7;

  Vec3i size;
  int order = 0;
  Vec3d per_spacing;
  Vec3d offset;  ///< of the mesh points, in spacings

  std::size_t points() const { return static_cast<std::size_t>(size.x) * size.y * size.z; }

  DOPPIO_FORMULA Stencil stencil(double coordinate, int axis) const {
    double const place = coordinate * per_spacing[axis] + (1 - 0.5 * order - offset[axis]);
    double const whole = std::floor(place);
    return {static_cast<int>(whole), place - whole};
  }

  bool operator==(MeshGeometry const&) const = default;
};

DOPPIO_FORMULA int wrapped(int index, int size) {
  int const rest = index % size;
  return rest < 0 ? rest + size : rest;
}

/// Writes the weights of the `order` mesh points of a Stencil.
template <class Real> DOPPIO_FORMULA void spline_weights(int order, Real fraction, Real* weights) {
  weights[0] = 1;
  for (int n = 1; n < order; ++n) {
    Real const scale = Real(1) / Real(n);
    weights[n] = scale * fraction * weights[n - 1];
    for (int k = n - 1; k > 0; --k) {
      weights[k] = scale * ((fraction + Real(n - k)) * weights[k - 1] +
                            (Real(k + 1) - fraction) * weights[k]);
    }
    weights[0] *= scale * (1 - fraction);
  }
}

}  // namespace doppio
