// The part of Simulation that activates an electrostatics solver, and keeps it accurate.

#include "base/error.hpp"
#include "electrostatics/census.hpp"
#include "electrostatics/checks.hpp"
#include "electrostatics/error_estimate.hpp"
#include "electrostatics/tuning.hpp"
#include "simulation/simulation.hpp"
#include "simulation/trial_forces.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace doppio {
namespace {

/// Of the accuracy. The solver that an error is measured against has some of its own.
constexpr double trusted_share = 0.95;
constexpr std::int64_t steps_per_review = 100;

/// One that is twenty times as accurate, if there can be such.
std::optional<Solver> finer_than(Solver solver, State const& state, Communicator const& ranks) {
  solver.p3m.request = {solver.p3m.request.accuracy / 20};
  solver.p3m.choice = tune(solver, *state.box, state.charges, CostModel::host);
  if (!solver.p3m.choice || !fits_in_memory(solver, ranks)) return std::nullopt;
  return solver;
}

}  // namespace

void Simulation::count_charges() {
  Revision const revision =
      state_.particles.revision(column::charge.id) + state_.particles.revision(column::id.id);
  if (!ranks_.any(charges_counted_at_ != revision)) return;
  state_.charges = doppio::count_charges(state_.particles, ranks_);
  charges_counted_at_ = revision;
}

void Simulation::tune(Solver& solver) const {
  CostModel model = placement_.engine.on_device ? CostModel::device : CostModel::mesh_on_device;
  if (!placement_.electrostatics.on_device) model = CostModel::host;
  if (solver.p3m.given_alpha > 0) solver.p3m.request = {solver.p3m.request.accuracy};
  Box const& box = *state_.box;
  P3m& p3m = solver.p3m;
  p3m.crowding = crowding_of(state_, state_.charges, ranks_);
  p3m.choice = doppio::tune(solver, box, state_.charges, model);
  if (!p3m.choice) {
    fail(ErrorKind::invalid_state, "P3M cannot reach the accuracy ", p3m.request.accuracy,
         "; ask for less, or leave more of mesh, cao and r_cut to the tuning");
  }
  check_memory(solver, ranks_);
  check_choice(solver, box, ErrorKind::invalid_state);

  // The errors of a charged layer add up, and do not average out as the estimates assume.
  constexpr int most_corrections = 4;
  auto const finer = finer_than(solver, state_, ranks_);
  for (int k = 0; finer && k < most_corrections; ++k) {
    double const error = difference_of_forces(solver, *finer, state_, ranks_);
    if (error <= trusted_share * p3m.request.accuracy) break;
    // In steps, so that the rounding of sums over ranks cannot change the outcome.
    double const excess = error / estimated_error(solver, box, state_.charges);
    p3m.crowding *= std::exp2(std::max(std::ceil(4 * std::log2(excess)), 1.0) / 2);
    auto const corrected = doppio::tune(solver, box, state_.charges, model);
    if (!corrected) break;
    p3m.choice = corrected;
    check_memory(solver, ranks_);
  }
  p3m.estimated_error = estimated_error(solver, box, state_.charges);
}

void Simulation::set_solver(Solver solver) {
  constexpr ErrorKind kind = ErrorKind::invalid_state;
  if (solver.given.method != CoulombMethod::none) settled_state();
  count_charges();
  check_setting(solver, state_, state_.charges, kind);
  check_gap_is_empty(solver, state_, ranks_);
  if (P3m& p3m = solver.p3m; p3m.given_alpha > 0 && !p3m.choice) {
    double const edge = state_.box->edges.x;
    p3m.choice = {p3m.request.mesh, p3m.request.order, p3m.given_alpha * edge,
                  p3m.request.cutoff / edge};
  }
  if (solver.is_p3m() && !solver.p3m.choice) {
    if (state_.dynamics->time_step <= 0) fail(kind, "'time_step' must be set before P3M is tuned");
    if (state_.charges.count > 0) {
      tune(solver);
    } else if (!solver.p3m.retunes) {
      fail(kind, "P3M cannot be tuned: there are no charged particles; retune=True would wait");
    }
  }
  if (solver.has_mesh()) {
    check_memory(solver, ranks_);
    check_choice(solver, *state_.box, kind);
  }
  state_.solver.edit() = solver;
  reviewed_.reset();
  // Parameters that a script has chosen are its own affair, until the system changes.
  if (solver.p3m.given_alpha > 0) reviewed_ = {state_.box->edges, state_.charges};
  has_warned_of_error_ = false;
}

void Simulation::set_neutrality_tolerance(std::optional<double> tolerance) {
  state_.solver.evolve().neutrality_tolerance = tolerance;
}

std::optional<std::int64_t> Simulation::steps_until_review() const {
  if (!state_.dynamics->barostat || !state_.solver->is_p3m()) return std::nullopt;
  return steps_per_review - static_cast<std::int64_t>(state_.clock->step % steps_per_review);
}

std::optional<std::string> Simulation::review_solver() {
  if (state_.solver->given.method == CoulombMethod::none) return std::nullopt;
  count_charges();
  check_setting(*state_.solver, state_, state_.charges, ErrorKind::simulation);
  std::pair const present{state_.box->edges, state_.charges};
  if (!state_.solver->is_p3m() || reviewed_ == present) return std::nullopt;
  // If only the piston has acted, it must not matter where a script has ended its runs.
  bool const is_due = steps_until_review().value_or(steps_per_review) == steps_per_review;
  if (!is_due && !ranks_.any(!forces_are_current())) return std::nullopt;

  Solver solver = *state_.solver;
  double const accuracy = solver.p3m.request.accuracy;
  double const error = estimated_error(solver, *state_.box, state_.charges);
  bool const retunes = solver.p3m.retunes && error > accuracy;
  if (retunes) tune(solver);
  if (solver.has_mesh()) check_choice(solver, *state_.box, ErrorKind::simulation);
  if (retunes) state_.solver.edit() = solver;
  reviewed_ = present;
  if (retunes || error <= 2 * accuracy || std::exchange(has_warned_of_error_, true)) {
    return std::nullopt;
  }
  return concat("the estimated force error of P3M is ", error, ", more than twice its accuracy ",
                accuracy, "; activate a new solver, or make one with retune=True");
}

}  // namespace doppio
