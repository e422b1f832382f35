#pragma once

#include "cuda/body_tables.hpp"
#include "cuda/bond_tables.hpp"
#include "cuda/device_rows.hpp"
#include "cuda/device_sampler.hpp"
#include "cuda/domain.hpp"
#include "cuda/electrostatics/device_coulomb.hpp"
#include "cuda/exact_sums.hpp"
#include "cuda/host_terms.hpp"
#include "cuda/kernels/kernels.hpp"
#include "cuda/list_storage.hpp"
#include "cuda/pair_tables.hpp"
#include "cuda/particle_mirror.hpp"
#include "cuda/species_tables.hpp"
#include "cuda/step_queue.hpp"
#include "engine/engine.hpp"
#include "engine/piston.hpp"
#include "engine/root_callbacks.hpp"

#include <initializer_list>
#include <optional>
#include <span>

namespace doppio::cuda {

/// Runs the step on the GPU of each rank. Between two calls the device is at a whole step.
///
/// A device that needs nobody else runs *freely*, far ahead of the host. With other ranks, or with
/// bonded kinds on the host, the run is *paced*: the host sees every step.
///
/// A plain plan takes one kernel per step. Any other is *staged*: that kernel only finds the forces
/// of pairs and bonds, and those of kernels/bodies.hpp do the rest.
class CudaEngine final : public Engine {
 public:
  CudaEngine(State& state, Communicator ranks, gpu::Context& context, Precision precision,
             Placement const& placement);

  std::optional<Fault> place_sites() override;
  std::optional<Fault> evaluate_forces(StepPlan const& plan) override;
  Progress advance(StepPlan const& plan, std::int64_t steps, Interrupt const& interrupt) override;
  MeasurementResult measure(Quantity quantity) override;
  Sampler* sampler() override;
  ResidentColumns* resident_columns() override;
  std::optional<ListOrigin> list_origin() override;
  void resume(ListOrigin const& origin) override;
  double skin() const override { return skin_; }
  std::vector<DevicePart> device_parts() const override;

 private:
  bool is_paced() const { return domain_ || host_terms_.any() || coulomb_.uses_host(); }
  /// The Lattice, on which floats work, knows nothing of shear.
  Precision precision() const { return state_.box->shear.active ? Precision::fp64 : precision_; }
  std::string traffic() const;
  std::array<double, 9> friction_stress();

  /// Brings the host's edits to the device, and leaves valid lists there.
  void follow_state();
  /// Returns whether it has uploaded a dynamic column.
  bool mirror_particles();
  void point_at_columns();
  void lay_out();
  /// The part of that which depends on the edges of the box.
  void lay_out_space();
  Ranges choose_ranges() const;
  /// Has lists and ghosts follow what a stage has moved after the last forces.
  void follow_late_moves();
  Revision list_revision() const;

  /// On several ranks, this precedes `build_lists`.
  void redistribute(Step step, bool in_run);
  /// When a particle has come from beyond the region. It goes through the host, and changes no
  /// result.
  void renew_roster(Step step, bool in_run);
  /// Waits for the device. If it throws, it does so on all ranks, and the particles are whole.
  void build_lists(Step step);
  bool lists_overflowed() const { return control_.list_chunks > device_.lists.capacity; }
  /// Throws for a Crowd.
  void grow_lists(Step step);
  void grow_lists_or_give_up(Step step);
  /// Has the device build lists when it gets to `step`, and go on from there.
  void request_lists(Step step);

  // Both take the steps after `now_`, and return the last that the device has begun.
  Step run_freely(Step last, Interrupt const& interrupt);
  Step run_paced(Step last, Interrupt const& interrupt);
  /// Enqueues the forces of a step, with those of the host. The ghosts must be in place.
  void evaluate(Step step, Ending ending);
  /// The same while the packed halo travels.
  void evaluate_with_halo(Step step, Ending ending);
  /// Of a paced run, which ends here if there is no memory.
  void rebuild_in_run(Step step);
  /// Ends the run at a step that was launched as one of many, and whose input is still there.
  void finish_again(Step step);
  /// Ends the run at a step for which there is no memory.
  void give_up_at(Step step);
  /// Makes the present positions those of `step`, and tells the host what is new.
  void arrive_at(Step step, Step ticks);
  /// Waits for the device.
  void read_control();
  /// The lowest fault of the present step. Readies the device for the next call.
  std::optional<Fault> take_fault();

  // Staged steps.
  bool is_staged(StepPlan const& plan) const;
  void prepare_stages();
  void point_at_bodies();
  Step run_staged(StepPlan const& plan, Step last, Interrupt const& interrupt);
  Step run_staged_freely(StepPlan const& plan, Step last, Interrupt const& interrupt);
  Step run_staged_paced(StepPlan const& plan, Step last, Interrupt const& interrupt);
  void run_after_move(StepPlan const& plan, Step step);
  void align_shear(double time);
  void fetch_loads();

  // Their stages.
  void run_stages(std::span<Stage const> stages, Step step);
  void run_stage(Stage stage);
  void flush_work();
  /// Both bring the ghosts up to date.
  void share_positions(Step step);
  void share(std::initializer_list<ColumnId> columns);
  void set_pair_forces();
  void meet_rigid_bonds(RigidStage stage);
  void sum_centres();
  void weigh_virial();
  void push_piston(HalfStep half);
  void scale_box();
  double lost_leeway() const;
  void transport_species();
  /// Adds the forces of the callbacks, or returns the root's energy of them.
  double call_back(Step step, Clock const& clock, bool wants_energy);
  double call_back_on_host(Callback const& callback, CallbackFrame const& frame);

  State& state_;
  Communicator ranks_;
  Precision precision_;
  Launcher launcher_;
  Roster roster_;
  ParticleMirror particles_;
  PairTables pairs_;
  BondTables bonds_;
  HostTerms host_terms_;
  BodyTables body_tables_;
  SpeciesTables species_tables_;
  DeviceRows rows_;
  RootCallbacks callbacks_;
  DeviceCoulomb coulomb_;
  std::optional<Domain> domain_;  ///< on several ranks
  ListStorage storage_;
  StepQueue queue_;
  ExactSums sums_;
  DeviceSampler sampler_{launcher_, [this] { return friction_stress(); }};

  DeviceState device_{};
  Control control_;  ///< as last read
  FaultLog host_faults_;
  Step now_ = 0;
  Step repeated_builds_ = 0;
  std::optional<Revision> lists_valid_at_;
  double skin_ = 0, laid_out_coulomb_cutoff_ = 0;
  Vec3d laid_out_edges_;

  BodyState bodies_{};
  TransportState transport_{};
  BodyWork work_;  ///< that waits for further stages to join it
  Clock clock_;    ///< of the step that is being enqueued
  bool has_late_moves_ = false;
};

}  // namespace doppio::cuda
