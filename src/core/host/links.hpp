#pragma once

#include "base/fault.hpp"
#include "decomposition/domain_grid.hpp"
#include "decomposition/ghosts.hpp"
#include "engine/body_links.hpp"
#include "engine/bonded_terms.hpp"
#include "parallel/communicator.hpp"
#include "state/state.hpp"

#include <vector>

namespace doppio::host {

/// Keeps the ghosts of bond partners and of the references of virtual sites, and runs the stages of
/// body_links.hpp. All is collective.
class Links {
 public:
  Links(State& state, Communicator ranks) : state_(state), ranks_(std::move(ranks)) {}

  void rebuild(DomainGrid const& grid);
  void follow() { share(column::position); }
  Particles const& partners() const { return partners_.particles(); }

  void meet_rigid_bonds(RigidStage stage, Laws const& laws, FaultLog& faults);
  void add_thermalized_forces(Laws const& laws);
  void add_charged_bond_forces();
  /// Counts a bond where its holder is.
  void measure_charged_bonds(Measurement& measurement) const;
  void place_sites(Laws const& laws, FaultLog& faults);
  /// Returns this rank's share of the sites' virial on the piston.
  double pass_site_forces(Laws const& laws);

 private:
  template <class... Columns> void share(Columns... columns) {
    (partners_.update(columns, state_.particles, ranks_), ...);
  }
  /// Calls `visit(bond, entry, own, other)` for each owned end of the bonds of this kind.
  template <class Kind, class Visit> void for_each_end(Visit visit) const;
  /// Calls `visit(i, entry, separation, value)` likewise.
  template <class Visit> void for_each_charged_end(Visit visit) const;
  /// Calls `visit(site, reference)`, with an empty reference where there is none to follow.
  template <class Visit> void for_each_site(Visit visit);

  State& state_;
  Communicator ranks_;
  Ghosts partners_;
  BondedTerms bonds_{{.bonds = true}};   ///< built only if there are such kinds
  std::vector<Vec3d> wishes_, courses_;  ///< of RATTLE
};

}  // namespace doppio::host
