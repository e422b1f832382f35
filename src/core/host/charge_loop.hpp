#pragma once

#include "decomposition/ghosts.hpp"
#include "engine/crowding.hpp"
#include "physics/coulomb.hpp"
#include "state/particles.hpp"

#include <functional>
#include <span>
#include <vector>

namespace doppio::host {

/// A neighbour list of charges and the loop over it. It is used as a PairLoop is, but its particles
/// all have a charge, and neither types nor exclusions.
class ChargeLoop {
 public:
  using PairVisitor = std::function<void(std::span<Index const>, std::span<Index const>)>;

  virtual ~ChargeLoop() = default;

  virtual double bytes_per_pair() const = 0;
  virtual std::vector<Index> spatial_order(Particles const& owned, double cutoff, double skin) = 0;
  virtual void build(Particles const& owned, Particles const& halo, double cutoff, double skin) = 0;
  virtual double track(Particles const& owned) = 0;

  /// `farthest` includes what the cutoff has grown by since the build.
  virtual void set_forces(Particles& owned, Ghosts& halo, double farthest,
                          CoulombPair const& pair) = 0;
  /// Visits the pairs in range and some more, in batches. The ghosts are numbered after the owned.
  virtual void for_each_pair(Particles const& halo, double farthest, double cutoff,
                             PairVisitor const& visit) = 0;
};

}  // namespace doppio::host
