#pragma once

#include "base/box.hpp"
#include "base/fault.hpp"
#include "decomposition/domain_grid.hpp"
#include "parallel/communicator.hpp"
#include "state/particles.hpp"

namespace doppio {

/// Moves every position into the box and counts the edges in `image_box`. A count that would pass
/// its limit stays there, and is reported as a `runaway`.
void fold_positions(Particles& particles, Box const& box, FaultLog& faults);

/// Hands each particle, which must be folded, to the rank that owns its position. Collective. Ranks
/// talk to their neighbours only, unless some particle has jumped farther.
void migrate(Particles& particles, DomainGrid const& grid, Communicator const& ranks);

}  // namespace doppio
