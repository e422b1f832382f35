#pragma once

#include "parallel/communicator.hpp"
#include "state/state.hpp"

namespace doppio {

struct CentreOfMass {
  Vec3d position;  ///< unfolded
  Vec3d velocity;
};

/// Of all particles but the virtual sites; zero if there are none. Collective.
CentreOfMass centre_of_mass(State const& state, Communicator const& ranks);

}  // namespace doppio
