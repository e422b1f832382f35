#pragma once

#include "engine/engine.hpp"
#include "engine/piston.hpp"
#include "engine/root_callbacks.hpp"
#include "engine/surroundings.hpp"
#include "host/bonded_forces.hpp"
#include "host/coulomb_forces.hpp"
#include "host/links.hpp"
#include "host/loops.hpp"
#include "host/pair_forces.hpp"
#include "host/species_transport.hpp"
#include "parallel/communicator.hpp"
#include "state/state.hpp"

#include <memory>
#include <optional>
#include <span>

namespace doppio::host {

/// Runs the stages on the CPU, on any number of ranks.
class HostEngine final : public Engine {
 public:
  /// Without a `mesh` it makes one on the host. With `threads`, `ranks` are those of a Team.
  HostEngine(State& state, Communicator ranks, Loops loops,
             std::unique_ptr<BondedOffload> offload = {}, std::unique_ptr<MeshSolver> mesh = {},
             int threads = 1);

  std::optional<Fault> place_sites() override;
  std::optional<Fault> evaluate_forces(StepPlan const& plan) override;
  Progress advance(StepPlan const& plan, std::int64_t steps, Interrupt const& interrupt) override;
  MeasurementResult measure(Quantity quantity) override;
  std::optional<ListOrigin> list_origin() override;
  void resume(ListOrigin const& origin) override;
  double skin() const override {
    return std::max({pairs_.skin(), coulomb_.skin(), transport_.skin()});
  }
  std::vector<DevicePart> device_parts() const override;

 private:
  void run_stages(std::span<Stage const> stages);
  bool runs_on_blocks(Stage stage) const;
  void run_particle_stages(std::span<Stage const> stages);
  void run_on_block(Stage stage, Block const& block);

  void run_body_stage(Stage stage);
  void add_constraint_forces(Laws const& laws);
  /// Adds the forces of the callbacks, or returns the root's energy of them.
  double call_back(bool wants_energy);
  void fix_centres();
  void weigh_virial(Laws const& laws);
  void push_piston(HalfStep half, Laws const& laws);

  /// Updates the ghosts, or rebuilds all if the lists no longer hold. Returns whether it rebuilt.
  /// They must also hold after a further move by `reserve`.
  bool follow_particles(double reserve = 0);
  double reserve_for_slide() const;
  /// Only after an edit, for the stages that need their partners before the particles have moved.
  void follow_edits();
  void rebuild(bool was_edited);
  /// For the present positions, which are folded.
  DomainGrid balanced_grid() const;

  /// The lowest fault of all ranks since the last call.
  std::optional<Fault> agree_on_fault();

  State& state_;
  Communicator ranks_;
  int threads_;
  Stopwatch stopwatch_;
  std::unique_ptr<ParticleLoop> particle_loop_;
  PairForces pairs_;
  BondedForces bonded_;
  CoulombForces coulomb_;
  SpeciesTransport transport_;
  Links links_;
  RootCallbacks callbacks_;
  HostSurroundings surroundings_;

  std::optional<Revision> built_at_;
  std::uint64_t built_in_step_ = 0;
  Box built_in_;
  std::vector<Vec3d> built_from_;

  FaultLog faults_;
  // What one stage leaves for a later one.
  double largest_force_ = 0, site_virial_ = 0;
  Rescaling rescaling_;
};

}  // namespace doppio::host
