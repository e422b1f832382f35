#pragma once

#include "base/box.hpp"
#include "parallel/communicator.hpp"
#include "state/particles.hpp"

#include <set>
#include <vector>

namespace doppio {

/// Even bricks, each widened by a reach and by half a brick. A rank that knows the *residents* of
/// its region is provided for until one of the particles has come that half brick.
struct Regions {
  Box box;
  Vec3i shape;
  double reach = 0;
};

/// What one rank needs of this rank's particles.
struct Demand {
  /// Both ascend.
  std::vector<Index> residents;
  std::vector<Index> linked;  ///< the others that a bonded term or a site joins to any resident
  std::set<int> peers;        ///< the ranks that need any of these too
};

/// By rank. The particles may be anywhere. Collective.
std::vector<Demand> find_demands(Particles const& own, Regions const& regions,
                                 Communicator const& ranks);

/// Delivers one parcel to each rank, and returns the one from each. Collective.
std::vector<Bytes> exchange_with_all(std::vector<Bytes> by_rank, Communicator const& ranks);

}  // namespace doppio
