#pragma once

// What a solver asks of a system. Each check throws an error of the kind that it is given.

#include "base/error.hpp"
#include "parallel/communicator.hpp"
#include "state/state.hpp"

namespace doppio {

void check_cutoff(double cutoff, Box const& box, ErrorKind kind);

/// What can be told before tuning.
void check_setting(Solver const& solver, State const& state, ChargeTotals const& totals,
                   ErrorKind kind);
/// Of a solver that has a mesh.
void check_choice(Solver const& solver, Box const& box, ErrorKind kind);
// Collective.
bool fits_in_memory(Solver const& solver, Communicator const& ranks);
void check_memory(Solver const& solver, Communicator const& ranks);
void check_gap_is_empty(Solver const& solver, State const& state, Communicator const& ranks);

}  // namespace doppio
