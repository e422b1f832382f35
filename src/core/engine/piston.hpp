#pragma once

// The part of an NpT step that concerns the box. `kinetic` is the sum of m v^2 over all particles
// and the coupled axes.

#include "base/fault.hpp"
#include "engine/laws.hpp"
#include "state/state.hpp"

namespace doppio {

enum class HalfStep : std::uint8_t { first, second };

void kick_piston(PistonState& piston, Barostat const& barostat, Laws const& laws, double kinetic,
                 HalfStep half);

/// The move of the box over a whole step. It must leave room for `range` twice, or is a fault.
Rescaling move_piston(PistonState& piston, Barostat const& barostat, Laws const& laws, double range,
                      FaultLog& faults);

}  // namespace doppio
