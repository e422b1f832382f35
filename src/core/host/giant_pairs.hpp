#pragma once

#include "decomposition/ghosts.hpp"
#include "host/reductions.hpp"
#include "host/single_pairs.hpp"
#include "parallel/communicator.hpp"

#include <vector>

namespace doppio::host {

/// The pairs that have a giant in them. Every rank has a ghost of every giant, and takes its
/// nearest image, so their range neither widens the halo nor is bounded by the box.
class GiantPairs {
 public:
  /// Collective. `is_giant` is by class.
  void build(Particles const& owned, Box const& box, PairMatrix const& matrix,
             std::vector<bool> const& is_giant, double skin, Communicator const& ranks);

  double track(Particles const& owned) const { return farthest_move(owned, built_at_); }
  Ghosts& ghosts() { return giants_; }
  SinglePairs const& pairs() const { return pairs_; }

 private:
  /// Pairs the giants with these owned particles.
  void search(Particles const& owned, std::vector<Index> const& members, bool are_giants,
              Box const& box, double range, double skin);

  Ghosts giants_;
  SinglePairs pairs_{SinglePairs::Images::nearest};
  std::vector<Vec3d> built_at_;
};

}  // namespace doppio::host
