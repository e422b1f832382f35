#pragma once

#include "engine/engine.hpp"
#include "gpu/context.hpp"
#include "simulation/acceleration.hpp"

#include <string>

namespace doppio {

/// A few lines for the user: the mode and the reason for it, then for each part of the step where
/// it runs, in which precision, and what it sends across the bus.
std::string explanation(ModeChoice const& mode, Placement const& placement, Engine const& engine,
                        gpu::Context const& context);

}  // namespace doppio
