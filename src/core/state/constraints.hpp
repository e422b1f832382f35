#pragma once

#include "base/vector.hpp"
#include "physics/fields.hpp"
#include "physics/shapes.hpp"
#include "state/kept.hpp"

#include <vector>

namespace doppio {

/// Some shapes, the nearest point of which acts on the particles like a particle itself.
struct Surface {
  int place = 0;  ///< among all the constraints of the script
  int first_shape = 0, shapes = 0;
  int type = 0;
  bool penetrable = false, only_positive = false;
  Vec3d velocity;
};

/// What the particles do to a Surface.
struct Load {
  Vec3d force;
  double normal_force = 0;
};

/// What acts on the particles from outside.
struct Constraints {
  std::vector<AnalyticShape> shapes;
  std::vector<Surface> surfaces;
  std::vector<Kept<ExternalField>> fields;
  /// So many of the last surfaces and shapes are faces of the box, and follow its edges.
  std::size_t faces = 0;

  bool empty() const { return surfaces.empty() && fields.empty(); }
  bool need_fixed_box() const { return surfaces.size() > faces || !fields.empty(); }
};

}  // namespace doppio
