#pragma once

#include "cuda/bond_tables.hpp"
#include "cuda/domain.hpp"
#include "cuda/exact_sums.hpp"
#include "cuda/host_terms.hpp"
#include "cuda/kernels/kernels.hpp"
#include "cuda/list_storage.hpp"
#include "cuda/pair_tables.hpp"
#include "cuda/particle_mirror.hpp"
#include "cuda/step_queue.hpp"
#include "engine/engine.hpp"

#include <optional>

namespace doppio::cuda {

/// Runs the step on the GPU of each rank. Between two calls the device is at a whole step.
///
/// A device that needs nobody else runs *freely*, far ahead of the host. With other ranks, or with
/// bonded kinds on the host, the run is *paced*: the host sees every step.
class CudaEngine final : public Engine {
 public:
  CudaEngine(State& state, Communicator ranks, gpu::Context const& context, Precision precision,
             Placement const& placement);

  std::optional<Fault> evaluate_forces(StepPlan const& plan) override;
  Progress advance(StepPlan const& plan, std::int64_t steps, Interrupt const& interrupt) override;
  MeasurementResult measure(Quantity quantity) override;
  double skin() const override { return skin_; }
  std::vector<DevicePart> device_parts() const override;

 private:
  bool is_paced() const { return domain_ || host_terms_.any(); }
  std::string traffic() const;

  /// Brings the host's edits to the device, and leaves valid lists there.
  void follow_state();
  void lay_out();
  Revision list_revision() const;

  /// On several ranks, this precedes `build_lists`.
  void redistribute(Step step);
  /// Waits for the device. If it throws, it does so on all ranks, and the particles are whole.
  void build_lists(Step step);
  bool lists_overflowed() const { return control_.list_chunks > device_.lists.capacity; }
  void grow_lists();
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

  State& state_;
  Communicator ranks_;
  Precision precision_;
  Launcher launcher_;
  Roster roster_;
  ParticleMirror particles_;
  PairTables pairs_;
  BondTables bonds_;
  HostTerms host_terms_;
  std::optional<Domain> domain_;  ///< on several ranks
  ListStorage storage_;
  StepQueue queue_;
  ExactSums sums_;

  DeviceState device_{};
  Control control_;  ///< as last read
  FaultLog host_faults_;
  Step now_ = 0;
  Step repeated_builds_ = 0;
  std::optional<Revision> lists_valid_at_;
  double skin_ = 0;
};

}  // namespace doppio::cuda
