#pragma once

#include "base/fault.hpp"
#include "decomposition/domain_grid.hpp"
#include "host/subset.hpp"
#include "state/state.hpp"

#include <optional>
#include <utility>
#include <vector>

namespace doppio::host {

/// Fluxes and decay on the host. It works on the Subset of the carriers, with lists of its own.
class SpeciesTransport {
 public:
  SpeciesTransport(State& state, Communicator ranks) : state_(state), ranks_(std::move(ranks)) {}

  /// Whether it has lists.
  bool any() const { return skin_.has_value(); }
  double skin() const { return skin_.value_or(0); }

  /// Follows the sort of the particles, and takes the skin of other lists if there are any.
  void rebuild(DomainGrid const& grid, std::optional<double> of_others);
  double track();

  /// Takes one time step, or none of it if that would leave a concentration below zero.
  void step(FaultLog& faults);

 private:
  /// Places in `carriers_`, after which come the ghosts. `a` has the flux's first type.
  struct Pair {
    Index a, b;
  };
  struct Link {
    Index a, b;
    double weight;
  };
  template <class Item> using ByFlux = std::vector<std::vector<Item>>;

  void list_pairs();
  void weigh_pairs(std::size_t slot, std::vector<Vec3d> const& positions);
  /// Sets `gains_` for the concentrations of the carriers, to which it appends those of the ghosts.
  void sum_gains(Species const& species, std::vector<double>& concentrations);
  /// Returns whether all concentrations have stayed possible.
  bool evolve(std::size_t slot, std::vector<double>& concentrations, FaultLog& faults);

  State& state_;
  Communicator ranks_;
  Subset carriers_;
  std::vector<Vec3d> built_at_;
  std::optional<double> skin_;

  std::vector<std::vector<Carrier>> roles_;  ///< by species
  std::vector<ByFlux<Pair>> pairs_;          ///< by species
  ByFlux<Link> links_;                       ///< of the species at hand, in range
  std::vector<double> gains_;
};

}  // namespace doppio::host
