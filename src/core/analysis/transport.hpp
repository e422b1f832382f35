#pragma once

#include "parallel/communicator.hpp"
#include "state/state.hpp"

namespace doppio {

/// Collective. With so many substeps no concentration can become negative at the present positions.
double substeps_needed(State const& state, Communicator const& ranks);

}  // namespace doppio
