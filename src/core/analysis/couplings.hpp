#pragma once

#include "parallel/communicator.hpp"
#include "sparse/matrix.hpp"
#include "state/state.hpp"

#include <vector>

namespace doppio {

/// The second derivatives of one term by the positions of two particles, whose ids are its row and
/// column. It also stands for its transpose, with the two exchanged.
using Coupling = sparse::Block<3>;

/// Collective. Those of all pairs, bonds, angles and dihedrals, each on one of the ranks.
std::vector<Coupling> find_couplings(State const& state, Communicator const& ranks);

}  // namespace doppio
