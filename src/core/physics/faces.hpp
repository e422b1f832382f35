#pragma once

#include "base/portable.hpp"
#include "base/vector.hpp"

#include <cstdint>

namespace doppio {

enum class FaceKind : std::uint8_t {
  plain,      ///< periodic or open, as the box has it
  resetting,  ///< periodic; a particle that enters here gets the initial values of its species
  free_slip,
  sticking,  ///< a wall that imposes its velocity
};

/// The boundary condition at one face of the box.
struct Face {
  FaceKind kind = FaceKind::plain;
  int type = -1;  ///< as which a wall acts through the pair potentials; negative for none
  Vec3d velocity;
  double restore = 1;

  DOPPIO_FORMULA bool is_wall() const { return kind >= FaceKind::free_slip; }

  /// The velocity of a particle after it has hit this wall.
  DOPPIO_FORMULA Vec3d rebound(Vec3d const& before, int axis) const {
    if (kind == FaceKind::free_slip) return before - along_axis(axis, 2 * before[axis]);
    return velocity - restore * (before - velocity);
  }
};

/// In the order x-, x+, y-, y+, z-, z+.
struct Faces {
  static constexpr int count = 6;

  Face all[count];

  DOPPIO_FORMULA Face const& at(int axis, bool upper) const {
    return all[2 * axis + (upper ? 1 : 0)];
  }
  /// Whether a particle that has crossed so many faces along each axis has come through one that
  /// resets.
  DOPPIO_FORMULA bool reset_after(Vec3i const& crossings) const {
    bool found = false;
    for (int axis = 0; axis < 3; ++axis)
      found = found ||
              (crossings[axis] != 0 && at(axis, crossings[axis] < 0).kind == FaceKind::resetting);
    return found;
  }
  bool has_wall(int axis) const { return at(axis, false).is_wall() || at(axis, true).is_wall(); }
  bool has_walls() const { return has_wall(0) || has_wall(1) || has_wall(2); }
  bool resets() const {
    bool found = false;
    for (Face const& face : all) found = found || face.kind == FaceKind::resetting;
    return found;
  }
};

}  // namespace doppio
