#pragma once

#include "base/box.hpp"
#include "base/tracked.hpp"
#include "base/vector.hpp"
#include "physics/motion.hpp"
#include "state/bond_table.hpp"
#include "state/pair_table.hpp"
#include "state/particles.hpp"

#include <cstdint>
#include <optional>

namespace doppio {

struct Langevin {
  double kT = 0;
  Vec3d gamma;
  std::uint64_t seed = 0;
};

/// How the particles move.
struct Dynamics {
  double time_step = 0;                    ///< zero until it is set
  double force_cap = 0;                    ///< off unless positive
  std::optional<SteepestDescent> descent;  ///< if empty, velocity Verlet
  std::optional<Langevin> langevin;
};

/// Choices that affect speed and rounding, and no result beyond that.
struct ListSettings {
  std::optional<double> skin;  ///< if empty, the engine chooses
  Vec3i rank_grid{1, 1, 1};
};

struct Clock {
  double time = 0;
  std::uint64_t step = 0;
  /// Steps taken with the thermostat on. It is never reset, so noise does not replay.
  std::uint64_t langevin_counter = 0;

  /// Called between the move and the forces of each step.
  void tick(Dynamics const& dynamics) {
    time += dynamics.time_step;
    ++step;
    if (dynamics.langevin) ++langevin_counter;
  }
};

/// All that one rank knows of a simulation. Apart from the particles it is the same on every rank.
struct State {
  Tracked<Box> box;
  Particles particles;
  Tracked<PairTable> pair_table;
  Tracked<BondTable> bond_table;
  Tracked<Dynamics> dynamics;
  Tracked<ListSettings> list_settings;
  Tracked<Clock> clock;

  /// Of everything.
  Revision revision() const;
  /// Of what neighbour lists, halos and bond maps are built from, positions aside.
  Revision structure_revision() const;
};

}  // namespace doppio
