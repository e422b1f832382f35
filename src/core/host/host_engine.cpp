#include "host/host_engine.hpp"

#include "decomposition/bond_partners.hpp"
#include "decomposition/halo.hpp"
#include "decomposition/migration.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace doppio::host {
namespace {

constexpr std::size_t block_size = 256;

/// Without pair potentials there is no skin to cross, and a particle may stray from its domain at
/// no cost. Folding and migrating now and then keeps coordinates small and the load even.
constexpr std::uint64_t steps_between_free_rebuilds = 200;

bool treats_each_particle_alone(Stage stage) {
  return stage != Stage::pair_forces && stage != Stage::bond_forces;
}

void measure_motion(Particles const& particles, Measurement& measurement) {
  auto const velocity = particles.read(column::velocity);
  auto const masses = particles.read(column::mass);
  for (std::size_t i = 0; i < particles.size(); ++i) {
    Vec3d const v = velocity.vector(i);
    double const mass = masses.value_or(i, 1);
    measurement.add(Measurement::kinetic_term, 0.5 * mass * norm2(v), mass, v);
  }
}

}  // namespace

HostEngine::HostEngine(State& state, Communicator ranks, Loops loops,
                       std::unique_ptr<BondedOffload> offload)
    : state_(state),
      ranks_(std::move(ranks)),
      loops_(std::move(loops)),
      bonded_(std::move(loops_.bonds), std::move(offload)) {}

std::optional<Fault> HostEngine::evaluate_forces(StepPlan const& plan) {
  follow_particles();
  run_stages(plan.forces);
  return agree_on_fault();
}

Progress HostEngine::advance(StepPlan const& plan, std::int64_t steps, Interrupt const& interrupt) {
  std::vector<Stage> after_move = plan.forces;
  after_move.insert(after_move.end(), plan.finish.begin(), plan.finish.end());
  auto const& descent = state_.dynamics->descent;

  Progress progress;
  while (progress.steps < steps) {
    largest_force_ = 0;
    run_stages(plan.move);
    progress.converged = descent && ranks_.max(largest_force_) < descent->f_max;
    if (progress.converged) break;

    state_.clock.edit().tick(*state_.dynamics);
    if (follow_particles()) ++progress.list_builds;
    run_stages(after_move);
    ++progress.steps;

    // This could ride on the next step's vote on the lists, but the run would then end a step late.
    if (ranks_.any(faults_.lowest() || (interrupt && interrupt()))) {
      progress.fault = agree_on_fault();
      break;
    }
  }
  return progress;
}

MeasurementResult HostEngine::measure(Quantity quantity) {
  follow_particles();
  Measurement measurement(quantity, matrix_, state_.bond_table->entries().size());
  measure_motion(state_.particles, measurement);
  if (has_pairs()) {
    loops_.pairs->measure(state_.particles, halo_.particles(), farthest_, measurement);
  }
  if (state_.particles.has(column::bond_row.id)) {
    bonded_.measure(state_, bond_partners_.particles(), measurement, faults_);
  }
  ranks_.sum(measurement.values());
  return {std::move(measurement), agree_on_fault()};
}

void HostEngine::run_stages(std::span<Stage const> stages) {
  while (!stages.empty()) {
    auto const fused =
        std::ranges::find_if_not(stages, treats_each_particle_alone) - stages.begin();
    if (fused > 0) {
      run_particle_stages(stages.first(fused));
    } else if (stages.front() == Stage::pair_forces) {
      if (std::ranges::count(stages, Stage::bond_forces) > 0)
        bonded_.start(state_, bond_partners_.particles());
      set_pair_forces();
    } else {
      bonded_.add_forces(state_, bond_partners_.particles(), faults_);
    }
    stages = stages.subspan(std::max<std::ptrdiff_t>(fused, 1));
  }
}

void HostEngine::run_particle_stages(std::span<Stage const> stages) {
  Particles& particles = state_.particles;
  Block block{.begin = 0,
              .end = 0,
              .position = particles.write(column::position),
              .velocity = particles.write(column::velocity),
              .force = particles.write(column::force),
              .id = particles.read(column::id),
              .mass = particles.read(column::mass),
              .external_force = particles.read(column::external_force),
              .fixed = particles.read(column::fixed),
              .state = state_};
  for (; block.begin < particles.size(); block.begin = block.end) {
    block.end = std::min(block.begin + block_size, particles.size());
    for (Stage const stage : stages) run_on_block(stage, block);
  }
}

void HostEngine::run_on_block(Stage stage, Block const& block) {
  ParticleLoop const& loop = *loops_.particles;
  switch (stage) {
    case Stage::kick:
      loop.kick(block);
      break;
    case Stage::drift:
      loop.drift(block, faults_);
      break;
    case Stage::descend:
      largest_force_ = std::max(largest_force_, loop.descend(block));
      break;
    case Stage::external_forces:
      loop.add_external_forces(block);
      break;
    case Stage::thermostat:
      loop.add_thermostat(block);
      break;
    case Stage::limit_forces:
      loop.limit_forces(block, faults_);
      break;
    case Stage::pair_forces:
    case Stage::bond_forces:
      break;
  }
}

void HostEngine::set_pair_forces() {
  Particles& particles = state_.particles;
  if (has_pairs()) {
    loops_.pairs->set_forces(particles, halo_, farthest_);
    halo_.return_forces(particles, ranks_);
    return;
  }
  auto const force = particles.write(column::force);
  for (int axis = 0; axis < 3; ++axis) std::fill_n(force.component(axis), particles.size(), 0.0);
}

bool HostEngine::follow_particles() {
  double moved = std::numeric_limits<double>::infinity();
  if (built_at_ == state_.structure_revision()) {
    if (has_pairs()) {
      moved = loops_.pairs->track(state_.particles);
    } else if (state_.clock->step - built_in_step_ < steps_between_free_rebuilds) {
      moved = 0;
    }
  }
  // A vote, so that no rank can rebuild alone, whatever its revisions say.
  farthest_ = ranks_.max(moved);
  if (2 * farthest_ > skin_) {
    rebuild();
    return true;
  }
  if (has_pairs()) halo_.update_positions(state_.particles, ranks_);
  bond_partners_.update_positions(state_.particles, ranks_);
  return false;
}

void HostEngine::rebuild() {
  built_at_.reset();
  if (matrix_made_at_ != state_.pair_table.revision()) {
    matrix_ = PairMatrix(*state_.pair_table);
    matrix_made_at_ = state_.pair_table.revision();
  }
  Particles& particles = state_.particles;
  DomainGrid const grid(*state_.box, state_.list_settings->rank_grid, ranks_.rank());
  fold_positions(particles, *state_.box, faults_);
  migrate(particles, grid, ranks_);

  skin_ = 0;
  if (has_pairs()) rebuild_pair_list(grid);
  bond_partners_.connect(particles, bond_partner_routes(particles, grid, ranks_), ranks_);
  if (particles.has(column::bond_row.id)) {
    ranks_.fail_together([&] { bonded_.build(state_, bond_partners_.particles()); });
  }

  farthest_ = 0;
  built_in_step_ = state_.clock->step;
  built_at_ = state_.structure_revision();
}

void HostEngine::rebuild_pair_list(DomainGrid const& grid) {
  Particles& particles = state_.particles;
  double const cutoff = matrix_.longest_range();
  auto const count = static_cast<double>(ranks_.sum(std::ssize(particles)));
  skin_ = usable_skin(state_, loops_.pairs->preferred_skin(cutoff, count / state_.box->volume()));
  double const range = cutoff + skin_;

  particles.keep(loops_.pairs->spatial_order(particles, matrix_, range));
  halo_.connect(particles, half_shell_routes(particles, grid, {range, range, range}), ranks_);
  ranks_.fail_together([&] { loops_.pairs->build(particles, halo_.particles(), matrix_, skin_); });
}

std::optional<Fault> HostEngine::agree_on_fault() {
  return lowest_of_all(std::exchange(faults_, {}), ranks_);
}

}  // namespace doppio::host
