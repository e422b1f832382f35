#pragma once

#include "base/fault.hpp"
#include "decomposition/domain_grid.hpp"
#include "electrostatics/mesh_solver.hpp"
#include "engine/measurement.hpp"
#include "host/charge_loop.hpp"
#include "host/slab_series.hpp"
#include "host/subset.hpp"
#include "state/state.hpp"

#include <memory>
#include <vector>

namespace doppio::host {

/// The electrostatics solver on the host. It works on the Subset of the charged particles, with a
/// list of its own. It is used as PairForces is.
class CoulombForces {
 public:
  CoulombForces(State& state, Communicator ranks, std::unique_ptr<ChargeLoop> loop,
                std::unique_ptr<MeshSolver> mesh)
      : state_(state), ranks_(std::move(ranks)), loop_(std::move(loop)), mesh_(std::move(mesh)) {}

  bool any() const { return skin_.has_value(); }
  double skin() const { return skin_.value_or(0); }

  std::optional<DevicePart> device_part() const {
    return state_.solver->has_mesh() ? mesh_->device_part() : std::nullopt;
  }

  /// Follows the sort of the particles, and takes the skin of the pairs if there are any.
  void rebuild(DomainGrid const& grid, std::optional<double> of_pairs);
  double track();
  void follow(double farthest);

  /// Precedes `add_forces`. What lies between overlaps with a mesh on the device.
  void start(bool weighs_virial);
  void add_forces(FaultLog& faults);
  /// The diagonal of this rank's share, from the last forces that have weighed it.
  Vec3d const& virial() const { return virial_; }
  void measure(Measurement& measurement, FaultLog& faults);

 private:
  CoulombPair pair() const { return state_.solver->pair(*state_.box); }
  MeshPoints points() const;
  /// Calls `visit(i, j, separation, product of the charges)`.
  template <class Visit> void for_each_pair(Visit visit);

  // These add to the forces of the copy if they are to, and return this rank's share of the sums.
  double apply_near_images(Ewald const& ewald, bool adds_forces);
  CoulombSums apply_corrections(Ewald const& ewald, bool adds_forces, FaultLog& faults);

  State& state_;
  Communicator ranks_;
  std::unique_ptr<ChargeLoop> loop_;
  std::unique_ptr<MeshSolver> mesh_;
  SlabSeries series_;

  Subset charges_;
  std::optional<double> skin_;
  double built_cutoff_ = 0, farthest_ = 0;
  bool weighs_virial_ = false;
  Vec3d virial_;
};

}  // namespace doppio::host
