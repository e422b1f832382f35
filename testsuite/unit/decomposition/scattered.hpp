#pragma once

#include "decomposition/domain_grid.hpp"
#include "decomposition/migration.hpp"

#include <span>
#include <vector>

namespace doppio::test {

inline std::vector<Vec3i> all_rank_grids(int ranks) {
  std::vector<Vec3i> shapes;
  for (int x = 1; x <= ranks; ++x) {
    for (int y = 1; x * y <= ranks; ++y) {
      if (ranks % (x * y) == 0) shapes.push_back({x, y, ranks / (x * y)});
    }
  }
  return shapes;
}

/// Starts all particles on the root, with their index as id, and sends them to their domains.
inline Particles scattered(std::span<Vec3d const> positions, DomainGrid const& grid,
                           Communicator const& ranks) {
  Particles particles;
  for (ParticleId id = 0; ranks.is_root() && id < std::ssize(positions); ++id) {
    particles.append({&id, 1});
    particles.write(column::position).set(id, positions[id]);
  }
  FaultLog faults;
  fold_positions(particles, grid.box(), faults);
  migrate(particles, grid, ranks);
  return particles;
}

}  // namespace doppio::test
