#pragma once

#include "decomposition/domain_grid.hpp"
#include "decomposition/ghosts.hpp"
#include "parallel/communicator.hpp"
#include "state/particles.hpp"

namespace doppio {

/// The routes that bring each rank the members of its particles' bonds, and the references of its
/// virtual sites, that other ranks own, without shifts. Collective.
///
/// Partners are asked for by id: first of the adjacent ranks, then if need be of all. So a bond may
/// have any length on any number of ranks, and does not widen the halo of the pair potentials.
GhostRoutes bond_partner_routes(Particles const& owned, DomainGrid const& grid,
                                Communicator const& ranks);

}  // namespace doppio
