#pragma once

#include "engine/engine.hpp"
#include "parallel/communicator.hpp"
#include "state/state.hpp"

#include <optional>
#include <vector>

namespace doppio {

struct WalkSettings {
  int chains, beads;
  double bond_length;
  std::uint64_t seed;
  std::vector<Vec3d> starts;  ///< empty, or one for each chain
  double min_distance;
  std::optional<double> bond_angle;
  bool respects_constraints;
  int max_tries;
};

/// Collective. On the root, the unfolded positions of random walks, chain after chain. Throws if a
/// chain finds no room.
std::vector<Vec3d> random_walks(WalkSettings const& settings, State const& state,
                                Communicator const& ranks, Interrupt const& interrupt);

}  // namespace doppio
