#pragma once

#include "decomposition/domain_grid.hpp"
#include "decomposition/ghosts.hpp"
#include "engine/engine.hpp"
#include "host/bonded_forces.hpp"
#include "host/loops.hpp"
#include "parallel/communicator.hpp"
#include "state/state.hpp"

#include <memory>
#include <optional>
#include <span>

namespace doppio::host {

/// Runs the stages on the CPU, on any number of ranks.
class HostEngine final : public Engine {
 public:
  HostEngine(State& state, Communicator ranks, Loops loops,
             std::unique_ptr<BondedOffload> offload = {});

  std::optional<Fault> evaluate_forces(StepPlan const& plan) override;
  Progress advance(StepPlan const& plan, std::int64_t steps, Interrupt const& interrupt) override;
  MeasurementResult measure(Quantity quantity) override;
  double skin() const override { return skin_; }
  std::vector<DevicePart> device_parts() const override { return bonded_.device_parts(); }

 private:
  void run_stages(std::span<Stage const> stages);
  void run_particle_stages(std::span<Stage const> stages);
  void run_on_block(Stage stage, Block const& block);
  void set_pair_forces();

  /// Updates the ghosts, or rebuilds all if the lists no longer hold. Returns whether it rebuilt.
  bool follow_particles();
  void rebuild();
  void rebuild_pair_list(DomainGrid const& grid);
  bool has_pairs() const { return matrix_.longest_range() > 0; }

  /// The lowest fault of all ranks since the last call.
  std::optional<Fault> agree_on_fault();

  State& state_;
  Communicator ranks_;
  Loops loops_;
  BondedForces bonded_;  ///< has taken over the bond loop

  PairMatrix matrix_;
  std::optional<Revision> matrix_made_at_;
  Ghosts halo_;
  Ghosts bond_partners_;
  std::optional<Revision> built_at_;
  double skin_ = 0;
  double farthest_ = 0;
  std::uint64_t built_in_step_ = 0;

  FaultLog faults_;
  double largest_force_ = 0;
};

}  // namespace doppio::host
