#include "cuda/step_queue.hpp"

#include <algorithm>

namespace doppio::cuda {
namespace {

/// Smaller batches are launched kernel by kernel: they are rare, or slow anyway.
constexpr Step steps_per_graph = BatchPace::largest;

}  // namespace

StepQueue::StepQueue(Launcher const& launcher, Precision precision)
    : launcher_(launcher), precision_(precision) {
  control_.resize(1);
  for (Report& report : reports_) report.control.resize(1);
  write_control({});
}

Control StepQueue::read_control() {
  request(reports_[0]);
  reports_[0].arrival.wait();
  return *reports_[0].control.data();
}

void StepQueue::write_control(Control const& control) {
  launcher_.stream.copy(control_.data(), &control, sizeof(Control));
}

Step StepQueue::enqueue(DeviceState const& state, Step next, Step last,
                        Interrupt const& interrupt) {
  pace_.start_timing();
  for (std::size_t batch = 0; next < last; ++batch) {
    Step const count = std::min(pace_.size(), last - next);
    enqueue_batch(state, next, count);
    next += count;
    if (interrupt && interrupt()) last = next;
    if (next == last) break;

    request(reports_[batch % 2]);
    if (batch == 0) continue;
    Report const& previous = reports_[(batch - 1) % 2];
    previous.arrival.wait();
    if (previous.control.data()->last_step != never) break;
    pace_.note_batch();
  }
  // If the device has halted, it ignores this.
  enqueue_step(state, {last}, Ending::finish_step);
  return last;
}

void StepQueue::enqueue_step(DeviceState const& state, When when, Ending ending) const {
  launch_rebuild(launcher_, state, when, /*after_move=*/true);
  if (before_forces) before_forces(when.step);
  launch_step(launcher_, state, precision_, when, ending);
}

void StepQueue::enqueue_batch(DeviceState const& state, Step first, Step count) {
  if (count < steps_per_graph || before_forces) {
    for (Step k = 0; k < count; ++k) enqueue_step(state, {first + k}, Ending::start_another);
    return;
  }
  if (!graph_ || graph_state_ != state) {
    graph_.emplace(launcher_.stream, [&] {
      for (Step k = 0; k < steps_per_graph; ++k) {
        enqueue_step(state, {.step = k, .in_graph = true}, Ending::start_another);
      }
    });
    graph_state_ = state;
  }
  launch_graph_start(launcher_, control_.data(), first);
  graph_->launch(launcher_.stream);
}

void StepQueue::request(Report const& report) const {
  launcher_.stream.copy(report.control.data(), control_.data(), sizeof(Control));
  report.arrival.record(launcher_.stream);
}

}  // namespace doppio::cuda
