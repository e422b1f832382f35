#pragma once

// All of these are collective. Lists of ids come sorted, and only to the root.

#include "analysis/type_set.hpp"
#include "parallel/communicator.hpp"
#include "state/state.hpp"

#include <array>
#include <vector>

namespace doppio {

/// The lower id first. Throws if they would be as many as in a system that has collapsed.
std::vector<std::array<ParticleId, 2>> pairs_within(State const& state, Communicator const& ranks,
                                                    double distance, TypeFilter const& types);

std::vector<ParticleId> particles_within(State const& state, Communicator const& ranks,
                                         Vec3d const& centre, double distance);

}  // namespace doppio
