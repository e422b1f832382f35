#pragma once

#include "decomposition/domain_grid.hpp"
#include "parallel/communicator.hpp"
#include "state/particles.hpp"

namespace doppio {

/// Collective. Moves the cuts so that the layers of bricks along each axis hold as many particles
/// each. The cuts follow from the folded positions alone, and so a restart finds the same.
void balance(DomainGrid& grid, Particles const& particles, Communicator const& ranks);

}  // namespace doppio
