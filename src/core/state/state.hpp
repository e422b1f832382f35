#pragma once

#include "base/box.hpp"
#include "base/tracked.hpp"
#include "base/vector.hpp"
#include "state/bond_table.hpp"
#include "state/callback.hpp"
#include "state/constraints.hpp"
#include "state/dynamics.hpp"
#include "state/pair_table.hpp"
#include "state/particles.hpp"
#include "state/propagation.hpp"
#include "state/solver.hpp"
#include "state/transport.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace doppio {

/// Choices that affect speed and rounding, and no result beyond that.
struct ListSettings {
  std::optional<double> skin;  ///< if empty, the engine chooses
  Vec3i rank_grid{1, 1, 1};
  /// A pair potential may reach beyond half a periodic edge if all types may, or one of its two.
  bool all_reach_far = false;
  std::vector<int> far_reaching_types;

  bool may_reach_far(int type_a, int type_b) const;
  /// The longest range of the potentials that may not.
  double bounded_range(PairTable const& table) const;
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
  Tracked<Constraints> constraints;
  Tracked<Solver> solver;
  Tracked<Transport> transport;
  Tracked<std::vector<Callback>> callbacks;
  /// While there is a solver, as of the last run or measurement.
  ChargeTotals charges;
  PistonState piston;
  /// By surface, from this rank's particles in the last force evaluation.
  std::vector<Load> loads;

  bool has_coulomb_forces() const { return charges.count > 0 && solver->pair(*box).cutoff > 0; }
  bool has_charged_bonds() const {
    return bond_table->has<BondedCoulomb>() || bond_table->has<BondedCoulombSRBond>();
  }
  /// The longest range that must stay within half a periodic edge.
  double bounded_range() const;

  /// Of everything.
  Revision revision() const;
  /// Of what neighbour lists, halos and bond maps are built from, positions aside.
  Revision structure_revision() const;
};

}  // namespace doppio
