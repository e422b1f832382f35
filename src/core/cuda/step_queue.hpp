#pragma once

#include "cuda/batch_pace.hpp"
#include "cuda/device_state.hpp"
#include "cuda/kernels/kernels.hpp"
#include "engine/engine.hpp"
#include "gpu/buffer.hpp"
#include "gpu/stream.hpp"

#include <array>
#include <functional>
#include <optional>

namespace doppio::cuda {

/// Keeps the device fed with steps, and owns the Control.
///
/// Steps go out in batches, each followed by a copy of the Control. The host looks at one batch's
/// copy while the next batch runs, so the device never waits for it.
class StepQueue {
 public:
  StepQueue(Launcher const& launcher, Precision precision);

  Control* control_on_device() const { return control_.data(); }
  /// Waits for all work, and returns the Control as it was left.
  Control read_control();
  void write_control(Control const& control);

  /// Enqueues the steps from `next`, whose move is enqueued already, to `last`. Returns the step
  /// that it has made the last, which is an earlier one after an interrupt.
  Step enqueue(DeviceState const& state, Step next, Step last, Interrupt const& interrupt);

  /// Enqueues what precedes the step kernel. While it is set there are no graphs.
  std::function<void(Step)> before_forces;

  BatchPace& pace() { return pace_; }

 private:
  struct Report {
    gpu::Buffer<Control> control{gpu::Memory::pinned};
    gpu::Event arrival;
  };

  void enqueue_step(DeviceState const& state, When when, Ending ending) const;
  void enqueue_batch(DeviceState const& state, Step first, Step count);
  void request(Report const& report) const;

  Launcher const& launcher_;
  Precision precision_;
  gpu::Buffer<Control> control_;
  std::array<Report, 2> reports_;

  BatchPace pace_;
  std::optional<gpu::Graph> graph_;
  DeviceState graph_state_{};  ///< that the graph was recorded with
};

}  // namespace doppio::cuda
