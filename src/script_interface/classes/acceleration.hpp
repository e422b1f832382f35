#pragma once

#include "script_interface/classes/system.hpp"
#include "simulation/acceleration.hpp"

#include <optional>

namespace doppio::script {

/// From DOPPIO_ACCELERATION, if that is set.
std::optional<Acceleration> default_acceleration();

/// `acceleration`, `math_mode`, `context` and `explain`.
void add_acceleration_members(ClassBuilder<System>& builder);

}  // namespace doppio::script
