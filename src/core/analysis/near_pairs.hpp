#pragma once

#include "analysis/type_set.hpp"
#include "engine/body.hpp"
#include "parallel/communicator.hpp"
#include "state/state.hpp"

#include <functional>

namespace doppio {

/// The particles of either set, folded and on the ranks that own their positions. Collective. It is
/// a copy, since folding and migrating the originals would change the order of later sums.
Particles settled_copy(State const& state, Communicator const& ranks, TypeSet const& first,
                       TypeSet const& second, Particles::Cargo cargo);

struct NearPair {
  Body first, second;  ///< the second has its halo columns, velocity and orientation
  Vec3d separation;    ///< the minimum image, from the second
  bool is_excluded;
};

/// Visits each pair of these types that is closer than `distance` once, on one of the ranks.
/// Collective. It takes linear time up to half a periodic edge, and quadratic time beyond.
/// A visitor that keeps memory for each pair gives its `bytes_per_pair`: see `check_crowding`.
void for_each_near_pair(State const& state, Communicator const& ranks, double distance,
                        TypeFilter const& types, std::function<void(NearPair const&)> const& visit,
                        double bytes_per_pair = 0);

}  // namespace doppio
