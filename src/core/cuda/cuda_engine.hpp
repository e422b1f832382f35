#pragma once

#include "cuda/bond_tables.hpp"
#include "cuda/exact_sums.hpp"
#include "cuda/kernels/kernels.hpp"
#include "cuda/list_storage.hpp"
#include "cuda/pair_tables.hpp"
#include "cuda/particle_mirror.hpp"
#include "cuda/step_queue.hpp"
#include "engine/engine.hpp"

#include <optional>

namespace doppio::cuda {

/// Runs the whole step on one GPU. Between two calls the device is idle, at a whole step.
class CudaEngine final : public Engine {
 public:
  CudaEngine(State& state, gpu::Probe const& device, Precision precision);

  std::optional<Fault> evaluate_forces(StepPlan const& plan) override;
  Progress advance(StepPlan const& plan, std::int64_t steps, Interrupt const& interrupt) override;
  MeasurementResult measure(Quantity quantity) override;
  double skin() const override { return skin_; }

 private:
  /// Brings the host's edits to the device, and leaves valid lists there.
  void follow_state();
  void lay_out();
  Revision list_revision() const;

  bool lists_overflowed() const { return control_.list_chunks > device_.lists.capacity; }
  void grow_lists();
  /// Has the device build lists when it gets to `step`, and go on from there.
  void request_lists(Step step);

  /// Takes the steps after `now_`, and returns the last that the device has begun.
  Step run_until(Step last, Interrupt const& interrupt);
  /// Makes the present positions those of `step`, and tells the host what is new.
  void arrive_at(Step step, Step ticks);
  /// Waits for the device.
  void read_control();
  /// The lowest fault of the present step. Readies the device for the next call.
  std::optional<Fault> take_fault();

  State& state_;
  Precision precision_;
  Launcher launcher_;
  ParticleMirror particles_;
  PairTables pairs_;
  BondTables bonds_;
  ListStorage storage_;
  StepQueue queue_;
  ExactSums sums_;

  DeviceState device_{};
  Control control_;  ///< as last read
  Step now_ = 0;
  Step repeated_builds_ = 0;
  std::optional<Revision> lists_valid_at_;
  double skin_ = 0;
};

}  // namespace doppio::cuda
