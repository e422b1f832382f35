#pragma once

#include "simulation/acceleration.hpp"

#include <string>

namespace doppio {

/// Collective. A line that begins "slow: " for each thing in the set-up that costs much time.
std::string hints_on_speed(State const& state, Communicator const& ranks, Acceleration mode,
                           Placement const& placement, double steps_per_list);

}  // namespace doppio
