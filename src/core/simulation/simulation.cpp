#include "simulation/simulation.hpp"

#include "base/bound.hpp"
#include "base/error.hpp"
#include "decomposition/domain_grid.hpp"
#include "decomposition/migration.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace doppio {
namespace {

void check_range_fits(double range, Box const& box) {
  for (int axis = 0; axis < 3; ++axis) {
    if (box.periodic[axis] && range > box.edges[axis] / 2) {
      fail(ErrorKind::simulation, "the pair cutoff ", range,
           " is longer than half the periodic box edge ", box.edges[axis]);
    }
  }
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
  return state_.list_settings->skin.value_or(engine_ ? engine_->skin() : 0);
}

void Simulation::set_pair_potential(int type_a, int type_b, PairPotential const& potential) {
  if (acts(potential)) check_range_fits(range_of(potential), *state_.box);
  state_.pair_table.edit().set(type_a, type_b, potential);
}

void Simulation::unset_pair_potential(int type_a, int type_b, std::size_t kind) {
  state_.pair_table.edit().unset(type_a, type_b, kind);
}

void Simulation::clear_pair_potentials() { state_.pair_table.edit().clear(); }

void Simulation::set_time(double time) {
  check_bound("time", time, Bound::any);
  state_.clock.edit().time = time;
}

void Simulation::set_time_step(double time_step) {
  check_bound("time_step", time_step, Bound::positive);
  state_.dynamics.edit().time_step = time_step;
}

void Simulation::set_force_cap(double force_cap) {
  check_bound("force_cap", force_cap, Bound::any);
  state_.dynamics.edit().force_cap = force_cap;
}

void Simulation::set_steepest_descent(std::optional<SteepestDescent> const& descent) {
  if (descent) {
    check_bound("f_max", descent->f_max, Bound::non_negative);
    check_bound("gamma", descent->gamma, Bound::non_negative);
    check_bound("max_displacement", descent->max_displacement, Bound::non_negative);
  }
  state_.dynamics.edit().descent = descent;
}

void Simulation::set_langevin(std::optional<Langevin> const& langevin) {
  if (langevin) {
    check_bound("kT", langevin->kT, Bound::non_negative);
    for (int axis = 0; axis < 3; ++axis) {
      check_bound("gamma", langevin->gamma[axis], Bound::non_negative);
    }
  }
  state_.dynamics.edit().langevin = langevin;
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

void Simulation::check_box(Box const& box) const {
  for (int axis = 0; axis < 3; ++axis) check_bound("box_l", box.edges[axis], Bound::positive);
  check_range_fits(PairMatrix(*state_.pair_table).longest_range(), box);
}

void Simulation::set_box(Box const& box) {
  check_box(box);
  Particles& particles = state_.particles;
  auto const position = particles.write(column::position);
  auto const image = particles.write(column::image);
  auto const for_each_unfolded = [&](auto visit) {
    for (int axis = 0; axis < 3; ++axis) {
      for (std::size_t i = 0; i < particles.size(); ++i) {
        visit(i, axis, state_.box->unfold(position(i, axis), image(i, axis), axis));
      }
    }
  };
  ranks_.fail_together([&] {
    for_each_unfolded([&](std::size_t i, int axis, double coordinate) {
      if (box.can_hold(coordinate, axis)) return;
      fail(ErrorKind::invalid_value, "'box_l' would put particle ", particles.read(column::id)(i),
           " more than ", limits::boxes_from_origin, " box edges from the origin");
    });
  });
  for_each_unfolded([&](std::size_t i, int axis, double coordinate) {
    auto const [inside, turns] = box.fold(coordinate, axis);
    position(i, axis) = inside;
    image(i, axis) = static_cast<std::int32_t>(turns);
  });
  state_.box.edit() = box;
}

void Simulation::rescale_box(Vec3d const& edges) {
  check_box({edges, state_.box->periodic});
  auto const position = state_.particles.write(column::position);
  for (int axis = 0; axis < 3; ++axis) {
    double const scale = edges[axis] / state_.box->edges[axis];
    for (std::size_t i = 0; i < state_.particles.size(); ++i) position(i, axis) *= scale;
  }
  state_.box.edit().edges = edges;
}

std::vector<std::int64_t> Simulation::redistribute() {
  return keeping_forces([&] {
    FaultLog faults;
    fold_positions(state_.particles, *state_.box, faults);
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

void Simulation::check_ready_to_run() const {
  Dynamics const& dynamics = *state_.dynamics;
  if (dynamics.time_step == 0) fail(ErrorKind::simulation, "'time_step' is not set");
  if (dynamics.descent && dynamics.langevin) {
    fail(ErrorKind::simulation, "steepest descent cannot run with a thermostat; turn it off first");
  }
}

void Simulation::raise(std::optional<Fault> const& fault) const {
  if (fault) fail(ErrorKind::simulation, "step ", state_.clock->step, ": ", describe(*fault));
}

std::int64_t Simulation::run(std::int64_t steps, InitialForces initial_forces,
                             Interrupt const& interrupt) {
  if (steps < 0) fail(ErrorKind::invalid_value, "'steps' must be >= 0, got ", steps);
  check_ready_to_run();
  deliver_links();
  StepPlan const plan(state_);
  Engine& engine = this->engine();
  auto const scope = context_->enter();

  bool const stale = ranks_.any(!forces_are_current());
  forces_at_.reset();
  if (state_.dynamics->descent || initial_forces == InitialForces::evaluate ||
      (initial_forces == InitialForces::evaluate_if_stale && stale)) {
    raise(engine.evaluate_forces(plan));
  }
  Progress const progress = engine.advance(plan, steps, interrupt);
  steps_per_list_ = progress.list_builds == 0 ? 0
                                              : static_cast<double>(progress.steps) /
                                                    static_cast<double>(progress.list_builds);
  raise(progress.fault);
  if (!progress.converged) forces_at_ = state_.revision();
  return progress.steps;
}

Measurement Simulation::measure(Quantity quantity) {
  deliver_links();
  Engine& engine = this->engine();
  auto const scope = context_->enter();
  auto [measurement, fault] = keeping_forces([&] { return engine.measure(quantity); });
  raise(fault);
  if (!std::ranges::all_of(measurement.values(), [](double x) { return std::isfinite(x); })) {
    fail(ErrorKind::simulation, "step ", state_.clock->step, ": the ",
         quantity == Quantity::energy ? "energy" : "pressure",
         " is not finite; particles may overlap");
  }
  return std::move(measurement);
}

}  // namespace doppio
