#pragma once

#include "parallel/communicator.hpp"
#include "state/state.hpp"

#include <vector>

namespace doppio {

/// The ascending indices of those that have a charge.
std::vector<Index> find_charged(Particles const& particles);

/// Collective.
ChargeTotals count_charges(Particles const& particles, Communicator const& ranks);

/// Collective. How much denser the squared charge is around a charge than in the whole box: 1 for
/// an even solution, and more for a slab or a droplet. Errors grow with its root.
double crowding_of(State const& state, ChargeTotals const& totals, Communicator const& ranks);

}  // namespace doppio
