#pragma once

// The host engine holds the order of the work and all communication. What differs between the
// scalar and the vector engine is the Loops declared here, which never communicate.

#include "base/fault.hpp"
#include "decomposition/ghosts.hpp"
#include "engine/crowding.hpp"
#include "engine/measurement.hpp"
#include "engine/pair_matrix.hpp"
#include "host/charge_loop.hpp"
#include "mesh/assignment.hpp"
#include "physics/pair_geometry.hpp"
#include "state/state.hpp"

#include <cstddef>
#include <memory>
#include <vector>

namespace doppio::host {

/// A neighbour list and the loop over it, for the owned particles and a half-shell halo.
class PairLoop {
 public:
  virtual ~PairLoop() = default;

  /// `density` is that of the whole box. The same input must give the same skin.
  virtual double preferred_skin(double cutoff, double density) const = 0;

  /// As in PlannedList.
  virtual double bytes_per_pair() const = 0;

  /// The order, which does not depend on the present one, to give the particles before `build`.
  virtual std::vector<Index> spatial_order(Particles const& owned, PairMatrix const& matrix,
                                           double range) = 0;

  /// Lists every pair that can come within range while no particle moves more than half the skin,
  /// apart from excluded pairs. `matrix` lasts until the next build.
  virtual void build(Particles const& owned, Particles const& halo, PairMatrix const& matrix,
                     double skin) = 0;

  /// The farthest that an owned particle is from its place at the build; inert ones need not count.
  /// Either this or `build` is called between a change of positions and the next two methods.
  virtual double track(Particles const& owned) = 0;

  /// Overwrites the forces of the owned particles and of the halo. `farthest` is the maximum of
  /// `track` over all ranks, and zero right after a build. With an active `bath` the halo has
  /// velocities.
  virtual void set_forces(Particles& owned, Ghosts& halo, double farthest, Box const& box,
                          PairBath const& bath) = 0;

  virtual void measure(Particles const& owned, Particles const& halo, double farthest,
                       Measurement& measurement) = 0;
};

/// The two-body bonds of the owned particles. `partners` are the members that live on other ranks.
class BondLoop {
 public:
  virtual ~BondLoop() = default;

  virtual void build(State const& state, Particles const& partners) = 0;
  virtual void add_forces(State& state, Particles const& partners, FaultLog& faults) = 0;
  /// Counts a bond where its holder is.
  virtual void measure(State const& state, Particles const& partners, Measurement& measurement,
                       FaultLog& faults) = 0;
};

/// Consecutive particles, few enough to stay in the first-level cache through several stages.
struct Block {
  std::size_t begin;  ///< a multiple of 16
  std::size_t end;

  ColumnView<double> position, velocity, force;
  ColumnView<ParticleId const> id;
  ColumnView<double const> mass, external_force;  ///< may be null
  ColumnView<std::int32_t const> fixed;           ///< may be null
  State const& state;
};

/// The stages that treat each particle by itself: see `Stage`.
class ParticleLoop {
 public:
  virtual ~ParticleLoop() = default;

  virtual void kick(Block const& block) const = 0;
  virtual void drift(Block const& block, FaultLog& faults) const = 0;
  /// Returns the largest force.
  virtual double descend(Block const& block) const = 0;
  virtual void add_external_forces(Block const& block) const = 0;
  virtual void add_thermostat(Block const& block) const = 0;
  virtual void limit_forces(Block const& block, FaultLog& faults) const = 0;
};

struct Loops {
  std::unique_ptr<PairLoop> pairs;
  std::unique_ptr<BondLoop> bonds;
  std::unique_ptr<ParticleLoop> particles;
  std::unique_ptr<ChargeLoop> charges;
  Assignment assignment;
};

}  // namespace doppio::host
