#pragma once

#include "base/vector.hpp"
#include "decomposition/domain_grid.hpp"
#include "decomposition/ghosts.hpp"
#include "state/particles.hpp"

namespace doppio {

/// The routes of a half-shell halo, for particles that lie in this rank's domain.
///
/// A rank gets ghosts from the domains, and periodic images of domains, whose offset from its own
/// comes after (0, 0, 0) in lexicographic order, which under shear begins with the normal. Every
/// pair closer than `reach` along each axis then occurs exactly once in the whole system: as two
/// owned particles, or as an owned one and a ghost. Pairs of two ghosts do not count. Domains may
/// be thinner than the reach.
GhostRoutes half_shell_routes(Particles const& owned, DomainGrid const& grid, Vec3d const& reach);

}  // namespace doppio
