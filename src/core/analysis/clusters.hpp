#pragma once

// All of these are collective. Only the root has a Directory, gives pairs and gets results.

#include "parallel/communicator.hpp"
#include "state/directory.hpp"
#include "state/state.hpp"

#include <array>
#include <vector>

namespace doppio {

/// When two particles count as linked.
struct PairCriterion {
  enum class Kind : std::uint8_t { distance, energy, bond };
  Kind kind;
  double threshold = 0;  ///< the longest distance, or the lowest energy
  int bond = -1;
};

using IdPair = std::array<ParticleId, 2>;

/// Those of the pairs, whose particles must exist, that meet the criterion.
std::vector<IdPair> pairs_that_meet(PairCriterion const& criterion, std::vector<IdPair> pairs,
                                    State const& state, Directory const& directory,
                                    Communicator const& ranks);

/// For each particle that has a link, by ascending id: its id, and the lowest in its cluster.
std::vector<IdPair> find_clusters(PairCriterion const& criterion, bool only_bonded,
                                  State const& state, Directory const& directory,
                                  Communicator const& ranks);

}  // namespace doppio
