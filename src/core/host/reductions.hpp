#pragma once

#include "state/particles.hpp"

#include <vector>

namespace doppio::host {

/// The diagonal of the sum of r ⊗ F. Over particles and shifted ghosts it is that of the virial.
Vec3d force_moment(Particles const& particles);

/// The farthest that one of the particles is from its entry in `earlier`.
double farthest_move(Particles const& particles, std::vector<Vec3d> const& earlier);

}  // namespace doppio::host
