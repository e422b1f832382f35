#pragma once

// What must hold of a State before an engine gets it.

#include "parallel/communicator.hpp"
#include "state/state.hpp"

namespace doppio {

/// The flags of `propagation` that any particle has. Collective.
int propagation_in_use(Particles const& particles, Communicator const& ranks);

/// Throws a `simulation` error, on all ranks, if the settings of a run contradict each other.
void check_ready_to_run(State const& state, int propagation, Communicator const& ranks);

/// A warning about settings that can run, but not as a script would expect; or null.
char const* caveat_of_run(State const& state);

/// Creates the optional columns that the steps will write.
void create_written_columns(State& state, int propagation);

/// Throws unless each has a function.
void check_callbacks(State const& state);

}  // namespace doppio
