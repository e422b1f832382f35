#include "simulation/simulation.hpp"

#include "analysis/body_terms.hpp"
#include "analysis/transport.hpp"
#include "base/bound.hpp"
#include "base/error.hpp"
#include "decomposition/domain_grid.hpp"
#include "decomposition/migration.hpp"
#include "simulation/preparation.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <utility>

namespace doppio {
namespace {

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

Simulation::Simulation(Communicator ranks, Box const& box, std::shared_ptr<gpu::Context> context)
    : ranks_(std::move(ranks)),
      context_(context ? std::move(context) : std::make_shared<gpu::Context>(ranks_)) {
  check_box(box);
  state_.box.edit() = box;
  state_.list_settings.edit().rank_grid = balanced_rank_grid(ranks_.size());
  state_.particles.fetch_within(*context_);
  context_->attach(*this);
}

Simulation::~Simulation() { context_->detach(*this); }

double Simulation::skin() const {
  double const of_engine = engine_ ? engine_->skin() : 0;
  return state_.list_settings->skin.value_or(resumption_ ? resumption_->lists.skin : of_engine);
}

void Simulation::unset_pair_potential(int type_a, int type_b, std::size_t kind) {
  state_.pair_table.edit().unset(type_a, type_b, kind);
}

void Simulation::clear_pair_potentials() { state_.pair_table.edit().clear(); }

void Simulation::set_time(double time) {
  check_bound("time", time, Bound::any);
  state_.clock.edit().time = time;
  align_shear();
}

void Simulation::set_time_step(double time_step) {
  check_bound("time_step", time_step, Bound::positive);
  state_.dynamics.edit().time_step = time_step;
}

void Simulation::set_force_cap(double force_cap) {
  check_bound("force_cap", force_cap, Bound::any);
  state_.dynamics.edit().force_cap = force_cap;
}

void Simulation::set_constraints(Constraints constraints, bool keeps_loads) {
  if (!keeps_loads) state_.loads.clear();
  state_.constraints.edit() = std::move(constraints);
  place_walls();
}

void Simulation::set_callbacks(std::vector<Callback> callbacks, bool keeps_forces) {
  (keeps_forces ? state_.callbacks.evolve() : state_.callbacks.edit()) = std::move(callbacks);
}

Load Simulation::load_on(std::size_t surface) const {
  auto const& [force, normal_force] = state_.loads.at(surface);
  std::array sums{force.x, force.y, force.z, normal_force};
  ranks_.sum(sums);
  return {{sums[0], sums[1], sums[2]}, sums[3]};
}

void Simulation::set_skin(std::optional<double> skin) {
  if (skin) check_bound("skin", *skin, Bound::non_negative);
  state_.list_settings.edit().skin = skin;
}

void Simulation::set_rank_grid(Vec3i const& shape) {
  bool const positive = std::min({shape.x, shape.y, shape.z}) > 0;
  if (!positive || static_cast<double>(shape.x) * shape.y * shape.z != ranks_.size()) {
    fail(ErrorKind::invalid_value, "'node_grid' ", shape.x, " x ", shape.y, " x ", shape.z,
         " does not match the ", ranks_.size(), " rank(s)");
  }
  state_.list_settings.edit().rank_grid = shape;
}

std::vector<std::int64_t> Simulation::redistribute() {
  return keeping_forces([&] {
    fold_particles();
    migrate(state_.particles, {*state_.box, state_.list_settings->rank_grid, ranks_.rank()},
            ranks_);
    std::vector<double> counts(ranks_.size());
    counts[ranks_.rank()] = static_cast<double>(state_.particles.size());
    ranks_.sum(counts);
    return std::vector<std::int64_t>(counts.begin(), counts.end());
  });
}

void Simulation::deliver_links() {
  while (true) {
    Bytes changes = directory_.take_changes();
    ranks_.broadcast(changes);
    if (changes.empty()) return;
    Directory::apply_changes(changes, state_.particles);
  }
}

int Simulation::prepare_particles() {
  deliver_links();
  // Placing the sites builds lists, which the next run keeps. They must know of any new charges.
  if (state_.solver->given.method != CoulombMethod::none) count_charges();
  int const propagation = propagation_in_use(state_.particles, ranks_);
  create_written_columns(state_, propagation);
  return propagation;
}

void Simulation::place_sites(int propagation) {
  if ((propagation & propagation::site) == 0 || state_.dynamics->site_rule == SiteRule::nothing)
    return;
  Engine& engine = resumed_engine();
  auto const scope = context_->enter();
  raise(keeping_forces([&] { return engine.place_sites(); }));
}

State const& Simulation::settled_state() {
  if (!is_running_) place_sites(prepare_particles());
  return state_;
}

void Simulation::raise(std::optional<Fault> const& fault) const {
  if (!fault) return;
  std::string text = describe(*fault);
  if (fault->kind == FaultKind::depleted_species) {
    double const needed = substeps_needed(state_, ranks_);
    text += concat(": that of '", state_.transport->species.at(fault->bond).name, "'; ",
                   needed > limits::flux_substeps
                       ? "the rates are far too high for this time step"
                       : concat("set fluxes.substeps to at least ", static_cast<int>(needed)));
  }
  if (fault->kind == FaultKind::infinite_force && !state_.callbacks->empty())
    text += "; or a callback has given that force";
  fail(ErrorKind::simulation, "step ", state_.clock->step, ": ", text);
}

Sampler* Simulation::device_sampler() {
  settled_state();
  if (!placement_.engine.on_device) return nullptr;
  Engine& engine = resumed_engine();
  auto const scope = context_->enter();
  return keeping_forces([&] { return engine.sampler(); });
}

Progress Simulation::advance(StepPlan const& plan, std::int64_t steps, Interrupt const& interrupt,
                             Observer* observer) {
  if (observer == nullptr) return engine_->advance(plan, steps, interrupt);
  Progress whole;
  while (whole.steps < steps) {
    std::int64_t const stretch = std::min(steps - whole.steps, observer->steps_until_due());
    Progress const part = engine_->advance(plan, stretch, interrupt);
    whole = {whole.steps + part.steps, whole.list_builds + part.list_builds, false, part.fault,
             whole.timings += part.timings};
    auto const start = std::chrono::steady_clock::now();
    is_running_ = true;
    try {
      observer->note_steps(part.steps, /*may_sample=*/!part.fault);
    } catch (...) {
      is_running_ = false;
      throw;
    }
    is_running_ = false;
    record_.sampling += seconds_since(start);
    if (part.fault || part.steps < stretch || ranks_.any(interrupt && interrupt())) break;
  }
  return whole;
}

std::int64_t Simulation::run(std::int64_t steps, InitialForces initial_forces,
                             Interrupt const& interrupt, Observer* observer) {
  if (steps < 0) fail(ErrorKind::invalid_value, "'steps' must be >= 0, got ", steps);
  refuse_while_leased();
  auto const start = std::chrono::steady_clock::now();
  int const propagation = prepare_particles();
  check_ready_to_run(state_, propagation, ranks_);
  StepPlan const plan(state_, propagation);
  Engine& engine = resumed_engine();
  auto const scope = context_->enter();

  bool const stale = ranks_.any(!forces_are_current());
  forces_at_.reset();
  if (state_.dynamics->descent || initial_forces == InitialForces::evaluate ||
      (initial_forces == InitialForces::evaluate_if_stale && stale)) {
    place_sites(propagation);
    raise(engine.evaluate_forces(plan));
  }
  Progress const progress =
      advance(plan, steps, interrupt, state_.dynamics->descent ? nullptr : observer);
  steps_per_list_ = progress.list_builds == 0 ? 0
                                              : static_cast<double>(progress.steps) /
                                                    static_cast<double>(progress.list_builds);
  record_.steps += progress.steps;
  record_.list_builds += progress.list_builds;
  record_.timings += progress.timings;
  record_.seconds += seconds_since(start);
  raise(progress.fault);
  bool const stay_stale = stale && initial_forces == InitialForces::reuse && progress.steps == 0;
  if (!progress.converged && !stay_stale) forces_at_ = state_.revision();
  return progress.steps;
}

Measurement Simulation::measure(Quantity quantity) {
  if (quantity == Quantity::energy) check_callbacks(state_);
  settled_state();
  Engine& engine = resumed_engine();
  auto const scope = context_->enter();
  auto [measurement, fault] = keeping_forces([&] { return engine.measure(quantity); });
  raise(fault);
  raise(add_body_terms(state_, ranks_, measurement));
  if (!std::ranges::all_of(measurement.values(), [](double x) { return std::isfinite(x); })) {
    fail(ErrorKind::simulation, "step ", state_.clock->step, ": the ",
         quantity == Quantity::energy ? "energy" : "pressure",
         " is not finite; particles may overlap");
  }
  return std::move(measurement);
}

}  // namespace doppio
