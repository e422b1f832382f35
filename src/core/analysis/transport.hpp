#pragma once

#include "parallel/communicator.hpp"
#include "sparse/matrix.hpp"
#include "state/state.hpp"

namespace doppio {

/// Collective. With so many substeps no concentration can become negative at the present positions.
double substeps_needed(State const& state, Communicator const& ranks);

/// Collective. On the root, the matrix L of dS/dt = L S under the species' Fick fluxes, in the
/// order of the ids. The rows of constant types are zero.
sparse::Matrix fick_matrix(Species const& species, State const& state, Communicator const& ranks);

}  // namespace doppio
