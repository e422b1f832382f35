#pragma once

// What the faces of the box do to a particle that has just moved from `before`.

#include "base/fault.hpp"
#include "engine/body.hpp"
#include "engine/laws.hpp"

namespace doppio {

/// For the stage `transport`. One move of a step may undo the crossing of another.
DOPPIO_FORMULA void count_crossings(Body const& body, Laws const& laws, Vec3d const& before) {
  if (!body.columns.crossings || !laws.has_faces || laws.usual == Equation::descent) return;
  Vec3d const from = laws.box.unsheared(before);
  Vec3d const to = from + laws.box.minimum_image(body.position - before);
  for (int axis = 0; axis < 3; ++axis) {
    body.columns.crossings(body.row, axis) += static_cast<int>(
        laws.box.fold(to[axis], axis).turns - laws.box.fold(from[axis], axis).turns);
  }
}

/// False if it is too far beyond a wall for that. Along a fixed axis it may stay outside.
DOPPIO_FORMULA bool bounce(Body& body, Laws const& laws) {
  Vec3d const free = body.freedom();
  for (int axis = 0; axis < 3; ++axis) {
    double const edge = laws.box.edges[axis];
    bool const upper = body.position[axis] > edge;
    Face const& face = laws.faces.at(axis, upper);
    if (free[axis] == 0 || (!upper && body.position[axis] >= 0) || !face.is_wall()) continue;
    double const place = upper ? edge : 0;
    if (std::fabs(body.position[axis] - place) > edge) return false;
    body.position[axis] = place - face.restore * (body.position[axis] - place);
    // In a corner, the other wall may have turned it back already.
    bool const is_leaving = upper ? body.velocity[axis] > 0 : body.velocity[axis] < 0;
    if (!is_leaving || laws.usual == Equation::descent) continue;
    Vec3d const after = face.rebound(body.velocity, axis);
    for (int k = 0; k < 3; ++k) {
      if (free[k] != 0) body.velocity[k] = after[k];
    }
  }
  return true;
}

template <class Report>
DOPPIO_FORMULA void meet_faces(Body& body, Laws const& laws, Vec3d const& before, Report report) {
  if (!laws.has_faces) return;
  count_crossings(body, laws, before);
  if (bounce(body, laws)) return;
  for (int axis = 0; axis < 3; ++axis) {
    if (!laws.box.periodic[axis]) body.position[axis] = before[axis];
  }
  body.velocity = {};
  report(FaultKind::beyond_wall);
}

}  // namespace doppio
