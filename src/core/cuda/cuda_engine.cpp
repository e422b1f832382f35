#include "cuda/cuda_engine.hpp"

#include <algorithm>
#include <utility>

namespace doppio::cuda {
namespace {

/// Without pair potentials nothing asks for new lists, but folding keeps the coordinates small.
constexpr Step steps_between_free_rebuilds = 200;

/// A wider skin would save nothing, and would coarsen the Lattice.
constexpr double widest_skin_in_cutoffs = 8;

Motion motion_of(State const& state, StepPlan const& plan, Step now) {
  Dynamics const& dynamics = *state.dynamics;
  Motion motion{.time_step = dynamics.time_step,
                .force_cap = dynamics.force_cap,
                .descends = plan.contains(Stage::descend),
                .has_thermostat = plan.contains(Stage::thermostat),
                .descent = dynamics.descent.value_or(SteepestDescent())};
  if (dynamics.langevin) {
    motion.langevin = {dynamics.langevin->kT, dynamics.langevin->gamma, dynamics.time_step};
    motion.seed = dynamics.langevin->seed;
    motion.noise_offset = state.clock->langevin_counter - now;
  }
  return motion;
}

/// The sums are those that MeasuredTerms describes.
void fill(Measurement& measurement, std::span<double const> sums) {
  auto const values = measurement.values();
  if (measurement.quantity() == Quantity::energy) {
    std::ranges::copy(sums, values.begin());
    return;
  }
  constexpr std::array<std::size_t, 9> sum_of_element{0, 5, 4, 5, 1, 3, 4, 3, 2};
  for (std::size_t k = 0; k < values.size(); ++k) {
    values[k] = sums[k / 9 * MeasuredTerms::virial_sums + sum_of_element[k % 9]];
  }
}

}  // namespace

CudaEngine::CudaEngine(State& state, gpu::Probe const& device, Precision precision)
    : state_(state),
      precision_(precision),
      launcher_(device),
      particles_(state.particles, launcher_),
      queue_(launcher_, precision) {
  device_.control = queue_.control_on_device();
}

std::optional<Fault> CudaEngine::evaluate_forces(StepPlan const& plan) {
  follow_state();
  device_.motion = motion_of(state_, plan, now_);
  launch_step(launcher_, device_, precision_, {now_}, Ending::store_force);
  read_control();
  particles_.mark_written(column::force.id);
  return take_fault();
}

Progress CudaEngine::advance(StepPlan const& plan, std::int64_t steps, Interrupt const& interrupt) {
  if (steps == 0) return {};
  follow_state();
  if (control_.faults[now_ & 1]) return {.fault = take_fault()};
  device_.motion = motion_of(state_, plan, now_);

  Step const first = now_;
  Step const earlier_builds = control_.builds - repeated_builds_;
  Step const most_steps = bonds_.standing_fault() ? 1 : never - 1 - first;
  Step const last = run_until(first + std::min<Step>(steps, most_steps), interrupt);

  Progress progress{.steps = last - first - (control_.converged ? 1 : 0),
                    .list_builds = control_.builds - repeated_builds_ - earlier_builds,
                    .converged = control_.converged};
  arrive_at(last, progress.steps);
  auto const fault = take_fault();
  if (!progress.converged) {  // else the lists have not followed the last move
    lists_valid_at_ = list_revision();
    progress.fault = fault;
  }
  return progress;
}

MeasurementResult CudaEngine::measure(Quantity quantity) {
  follow_state();
  Measurement measurement(quantity, pairs_.matrix(), state_.bond_table->entries().size());
  MeasuredTerms const terms{.quantity = quantity,
                            .first_bond = Measurement::bond_term(0),
                            .first_pair = measurement.pair_term(0, 0, false)};
  std::size_t const count = measurement.values().size() / measurement.width() *
                            (quantity == Quantity::energy ? 1 : MeasuredTerms::virial_sums);
  fill(measurement, sums_.compute(count, launcher_.stream, [&](ExactSums::View const& sums) {
    launch_measure(launcher_, device_, now_, terms, sums);
  }));
  read_control();
  return {std::move(measurement), take_fault()};
}

void CudaEngine::follow_state() {
  particles_.update();
  device_.columns = particles_.home_columns();
  device_.sorted = particles_.sorted_columns();
  if (lists_valid_at_ == list_revision()) return;

  lay_out();
  queue_.restart_pacing();
  // Sorting folds the positions, also if the lists then find no memory.
  particles_.mark_written(column::position.id);
  particles_.mark_written(column::image.id);
  while (true) {
    request_lists(now_);
    launch_rebuild(launcher_, device_, {now_}, /*after_move=*/false);
    read_control();
    particles_.set_side(control_.side(now_));
    if (!lists_overflowed()) break;
    grow_lists();
  }
  lists_valid_at_ = list_revision();
}

void CudaEngine::lay_out() {
  pairs_.update(state_, precision_, launcher_.stream);
  bonds_.update(state_, launcher_.stream);

  Box const& box = *state_.box;
  std::size_t const size = state_.particles.size();
  double const cutoff = pairs_.longest_range();
  bool const has_pairs = cutoff > 0;
  if (has_pairs) {
    double const preferred = preferred_skin(cutoff, static_cast<double>(size) / box.volume());
    skin_ = std::min(usable_skin(state_, preferred), widest_skin_in_cutoffs * cutoff);
    device_.layout = Layout(box, size, {pairs_.shortest_range(), cutoff, skin_});
  } else {
    skin_ = 0;
    device_.layout = Layout::without_pairs(box, size);
  }
  storage_.resize(size, device_.layout.grid, launcher_.stream);

  device_.size = static_cast<Index>(size);
  device_.box = box;
  for (int axis = 0; axis < 3; ++axis) {
    device_.per_edge[axis] = box.periodic[axis] ? 1 / box.edges[axis] : 0;
  }
  device_.lists = storage_.lists(has_pairs ? never : steps_between_free_rebuilds);
  device_.sort = storage_.sort_space();
  device_.pairs = pairs_.view();
  device_.bonds = bonds_.view();
}

Revision CudaEngine::list_revision() const {
  return state_.structure_revision() + state_.particles.revision(column::position.id);
}

void CudaEngine::grow_lists() {
  storage_.grow(control_.list_chunks);
  device_.lists = storage_.lists(device_.lists.longest_life);
  ++repeated_builds_;
}

void CudaEngine::request_lists(Step step) {
  control_.stale_at = step;
  control_.last_step = control_.faults[step & 1] ? step : never;
  queue_.write_control(control_);
}

Step CudaEngine::run_until(Step last, Interrupt const& interrupt) {
  launch_move(launcher_, device_, now_);
  for (Step next = now_ + 1;; request_lists(next)) {
    last = queue_.enqueue(device_, next, last, interrupt);
    read_control();
    if (!lists_overflowed()) break;
    next = control_.last_step + 1;
    try {
      grow_lists();
    } catch (...) {
      arrive_at(next, next - now_);
      take_fault();
      throw;
    }
  }
  if (control_.converged) return control_.last_step + 1;
  if (control_.last_step >= last) return last;

  // A fault has ended the run at a step that was launched as one of many. Its input is still there.
  last = control_.last_step;
  launch_step(launcher_, device_, precision_, {last}, Ending::finish_step);
  read_control();
  return last;
}

void CudaEngine::arrive_at(Step step, Step ticks) {
  Clock& clock = state_.clock.edit();
  for (Step k = 0; k < ticks; ++k) clock.tick(*state_.dynamics);
  if (control_.built_at > now_) particles_.mark_written(column::image.id);
  for (auto const column : {column::position, column::velocity, column::force}) {
    particles_.mark_written(column.id);
  }
  now_ = step;
  particles_.set_side(control_.side(now_));
}

void CudaEngine::read_control() { control_ = queue_.read_control(); }

std::optional<Fault> CudaEngine::take_fault() {
  FaultLog faults;
  if (auto const& standing = bonds_.standing_fault()) faults.report(*standing);
  if (FaultCode const code = control_.faults[now_ & 1]) faults.report(decode(code, state_));
  if (control_.last_step != never) {  // this also forgets what a move that was not kept has found
    control_ = {.builds = control_.builds, .built_at = control_.built_at};
    queue_.write_control(control_);
  }
  return faults.lowest();
}

}  // namespace doppio::cuda
