// The part of Simulation that hands a run over to another process, and takes it up there.

#include "electrostatics/census.hpp"
#include "gpu/context.hpp"
#include "simulation/simulation.hpp"

#include <utility>

namespace doppio {

Carryover Simulation::carryover() {
  deliver_links();
  review_resumption();
  Carryover carried{
      .clock = *state_.clock,
      .piston = state_.piston,
      .steps_per_list = steps_per_list_,
      .forces_are_current = !ranks_.any(!forces_are_current()),
      .solver_is_reviewed = reviewed_ == std::pair(state_.box->edges,
                                                   doppio::count_charges(state_.particles, ranks_)),
      .has_warned_of_error = has_warned_of_error_};
  for (std::size_t k = 0; k < state_.loads.size(); ++k) carried.loads.push_back(load_on(k));
  if (resumption_) {
    carried.lists = resumption_->lists;
  } else if (engine_is_current()) {
    auto const scope = context_->enter();
    carried.lists = engine_->list_origin();
  }
  return carried;
}

void Simulation::resume(Carryover carryover) {
  if (carryover.loads.size() != state_.loads.size()) {
    fail(ErrorKind::invalid_value, "there must be one load for each surface");
  }
  if (ranks_.is_root()) state_.loads = carryover.loads;
  state_.clock.edit() = carryover.clock;
  state_.piston = carryover.piston;
  steps_per_list_ = carryover.steps_per_list;
  has_warned_of_error_ = carryover.has_warned_of_error;
  count_charges();
  if (carryover.solver_is_reviewed) reviewed_ = {state_.box->edges, state_.charges};
  if (carryover.forces_are_current) forces_at_ = state_.revision();
  if (!carryover.lists) return;
  resumption_ = {std::move(*carryover.lists), state_.structure_revision(),
                 state_.particles.revision(column::position.id)};
}

void Simulation::review_resumption() {
  if (!resumption_) return;
  bool const on_device = resumption_->lists.on_device;
  // The host keeps its lists when a script moves a particle a little, and the device does not.
  bool const fits =
      on_device == placement_.engine.on_device &&
      resumption_->structure == state_.structure_revision() &&
      (!on_device || resumption_->positions == state_.particles.revision(column::position.id));
  if (ranks_.any(!fits)) resumption_.reset();
}

Engine& Simulation::resumed_engine() {
  Engine& engine = this->engine();
  review_resumption();
  if (auto const resumption = std::exchange(resumption_, std::nullopt)) {
    auto const scope = context_->enter();
    keeping_forces([&] {
      engine.resume(resumption->lists);
      return true;
    });
  }
  return engine;
}

}  // namespace doppio
