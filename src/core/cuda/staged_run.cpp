// The part of CudaEngine that takes the steps of a plan that is not plain.

#include "cuda/cuda_engine.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace doppio::cuda {

bool CudaEngine::is_staged(StepPlan const& plan) const {
  return !plan.is_plain() || (state_.dynamics->dpd && pairs_.has_friction());
}

void CudaEngine::point_at_bodies() {
  ranks_.fail_together([&] {
    bodies_ =
        body_tables_.prepare(particles_.body_columns(), device_.pairs, roster_.known().size());
  });
  transport_ = species_tables_.view(state_, particles_);
}

void CudaEngine::prepare_stages() {
  point_at_bodies();
  clock_ = *state_.clock;
  Dynamics const& dynamics = *state_.dynamics;
  device_.motion = {.descends = dynamics.descent.has_value(),
                    .descent = dynamics.descent.value_or(SteepestDescent())};
}

Step CudaEngine::run_staged(StepPlan const& plan, Step last, Interrupt const& interrupt) {
  particles_.mark_all_written();
  bool const needs_the_host = plan.contains(Stage::rigid_positions) ||
                              plan.contains(Stage::scale_box) || plan.contains(Stage::callbacks);
  return is_paced() || needs_the_host ? run_staged_paced(plan, last, interrupt)
                                      : run_staged_freely(plan, last, interrupt);
}

void CudaEngine::run_after_move(StepPlan const& plan, Step step) {
  clock_.tick(*state_.dynamics);
  std::vector<Stage> stages = plan.forces;
  stages.insert(stages.end(), plan.finish.begin(), plan.finish.end());
  run_stages(stages, step);
}

Step CudaEngine::run_staged_freely(StepPlan const& plan, Step last, Interrupt const& interrupt) {
  BatchPace& pace = queue_.pace();
  pace.start_timing();
  bool has_moved = false;
  for (Step first = now_ + 1;;) {
    Step const end = std::min(first + pace.size() - 1, last);
    std::vector<Clock> before;
    for (Step step = first; step <= end; ++step) {
      before.push_back(clock_);
      if (!std::exchange(has_moved, false)) run_stages(plan.move, step);
      launch_rebuild(launcher_, device_, {step}, /*after_move=*/true);
      run_after_move(plan, step);
    }
    read_control();
    pace.note_batch();
    if (lists_overflowed()) {
      Step const halted = control_.last_step + 1;
      clock_ = before[halted - first];
      align_shear(clock_.time);
      grow_lists_or_give_up(halted);
      request_lists(first = halted);
      has_moved = true;
      continue;
    }
    if (control_.converged) return control_.last_step + 1;
    if (control_.last_step <= end) return control_.last_step;
    if (end == last || (interrupt && interrupt())) return end;
    first = end + 1;
  }
}

Step CudaEngine::run_staged_paced(StepPlan const& plan, Step last, Interrupt const& interrupt) {
  bool const can_settle = device_.motion.descends && device_.motion.descent.f_max > 0;
  for (Step step = now_ + 1;; ++step) {
    run_stages(plan.move, step);
    read_control();
    bool const needs_lists =
        control_.stale_at == step || step - control_.built_at >= device_.lists.longest_life;
    std::array votes{needs_lists ? 1.0 : 0.0,
                     !can_settle || control_.unsettled_at == step ? 1.0 : 0.0};
    ranks_.max(votes);
    if (votes[1] == 0) {
      control_.converged = true;
      control_.last_step = step - 1;
      return step;
    }
    if (votes[0] > 0) {
      rebuild_in_run(step);
    } else {
      share_positions(step);
    }
    run_after_move(plan, step);
    read_control();
    if (ranks_.any(step == last || control_.last_step <= step || host_faults_.lowest() ||
                   (interrupt && interrupt())))
      return step;
  }
}

void CudaEngine::align_shear(double time) {
  if (auto const& protocol = state_.dynamics->shear)
    device_.box.shear = state_.box.evolve().shear = protocol->at(time);
}

void CudaEngine::fetch_loads() {
  int const surfaces = bodies_.around.surface_count;
  if (surfaces == 0) return;
  auto const sums = body_tables_.sums().fetch(bodies_.first_load(), 4 * surfaces, device_.size);
  state_.loads.resize(surfaces);
  for (int k = 0; k < surfaces; ++k)
    state_.loads[k] = {{sums[4 * k], sums[4 * k + 1], sums[4 * k + 2]}, sums[4 * k + 3]};
}

}  // namespace doppio::cuda
