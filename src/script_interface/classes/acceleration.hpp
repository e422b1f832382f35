#pragma once

#include "script_interface/classes/system.hpp"
#include "simulation/acceleration.hpp"

#include <optional>

namespace doppio::script {

/// From DOPPIO_ACCELERATION, if that is set.
std::optional<Acceleration> default_acceleration();

/// Those that say where and how a System runs: its mode, precision, threads and timings.
void add_acceleration_members(ClassBuilder<System>& builder);

}  // namespace doppio::script
