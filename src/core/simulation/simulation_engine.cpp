// The part of Simulation that chooses what runs where.

#include "base/error.hpp"
#include "parallel/cores.hpp"
#include "simulation/explanation.hpp"
#include "simulation/simulation.hpp"
#include "simulation/speed_hints.hpp"

#include <algorithm>
#include <utility>

namespace doppio {

void Simulation::set_acceleration(Acceleration acceleration) {
  bool const is_preset = placement_ == with_preset(placement_, mode_.in_use);
  if (engine_ && acceleration == mode_.asked && is_preset) return;
  refuse_while_leased();
  mode_ = choose_mode(acceleration, [&](Acceleration mode) {
    replace_engine(mode, math_mode(), with_preset(placement_, mode));
  });
}

void Simulation::set_math_mode(MathMode math_mode) {
  if (math_mode == this->math_mode()) return;
  replace_engine(mode_.in_use, math_mode, placement_);
  context_->set_math_mode(math_mode);
}

void Simulation::place(Part part, bool on_device) {
  refuse_while_leased();
  Placement changed = placement_;
  changed[part].on_device = on_device;
  if (!engine_ || changed != placement_) replace_engine(mode_.in_use, math_mode(), changed);
}

void Simulation::set_launch_shape(Part part, std::optional<int> blocks,
                                  std::optional<int> threads) {
  if (placement_[part].on_device) {
    fail(ErrorKind::invalid_state, "the launch shape of '", name_of(part),
         "' cannot change on the device; call from_device() first");
  }
  placement_[part].blocks = blocks;
  placement_[part].threads = threads;
}

void Simulation::refresh(Part part) {
  if (placement_[part].on_device) replace_engine(mode_.in_use, math_mode(), placement_);
}

void Simulation::refresh(EngineTable table) {
  if (!placement_.engine.on_device) return;
  keeping_forces([&] {
    if (table == EngineTable::potentials) state_.pair_table.edit();
    if (table == EngineTable::fluxes) state_.transport.edit();
    if (table == EngineTable::boundary_conditions) {
      state_.box.edit();
      state_.constraints.edit();
    }
    return true;
  });
}

int Simulation::threads_for(Acceleration mode, Placement const& placement) {
  // With fewer, a thread spends more on its halo than it saves.
  constexpr std::int64_t fewest_particles_per_thread = 1500;
  if (placement.uses_device()) return 1;
  if (threads_) return *threads_;
  if (mode == Acceleration::none || available_threads_ == 1) return 1;
  std::int64_t const useful =
      ranks_.sum(std::ssize(state_.particles)) / ranks_.size() / fewest_particles_per_thread;
  if (useful < 2) return 1;
  if (!available_threads_) available_threads_ = available_threads(ranks_);
  return static_cast<int>(std::min<std::int64_t>(useful, *available_threads_));
}

void Simulation::replace_engine(Acceleration mode, MathMode math_mode, Placement const& placement) {
  if (context_->holds_device()) ranks_.fail_together([&] { fetch_from_device(); });
  int const threads = threads_for(mode, placement);
  auto made = make_engine(mode, math_mode, placement, threads, state_, ranks_, *context_);
  auto const scope = context_->enter();
  engine_ = std::move(made);
  math_mode_of_engine_ = math_mode;
  threads_of_engine_ = threads;
  placement_ = placement;
}

bool Simulation::engine_is_current() {
  return engine_ && math_mode_of_engine_ == math_mode() && threads_of_engine_ == threads_in_use();
}

Engine& Simulation::engine() {
  if (!engine_is_current()) replace_engine(mode_.in_use, math_mode(), placement_);
  return *engine_;
}

void Simulation::leave_device() noexcept {
  if (placement_.uses_device()) engine_.reset();
}

std::string Simulation::explain() {
  Engine const& present = engine();
  return explanation(mode_, placement_, present, *context_) +
         concat("\nthreads: ", threads_of_engine_, " on each of ", ranks_.size(), " rank(s)") +
         hints_on_speed(state_, ranks_, mode_.in_use, placement_, steps_per_list_);
}

}  // namespace doppio
