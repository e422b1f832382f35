#include "host/host_engine.hpp"

#include "decomposition/balance.hpp"
#include "decomposition/migration.hpp"
#include "electrostatics/host_mesh.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace doppio::host {
namespace {

constexpr std::size_t block_size = 256;

/// Without pair potentials there is no skin to cross, and a particle may stray from its domain at
/// no cost. Folding and migrating now and then keeps coordinates small and the load even.
constexpr std::uint64_t steps_between_free_rebuilds = 200;

Phase phase_of(Stage stage) {
  switch (stage) {
    case Stage::pair_forces:
      return Phase::pairs;
    case Stage::rigid_positions:
    case Stage::bond_forces:
    case Stage::charged_bonds:
    case Stage::thermalized_bonds:
    case Stage::rigid_velocities:
      return Phase::bonds;
    case Stage::coulomb_forces:
      return Phase::electrostatics;
    case Stage::transport:
      return Phase::species;
    case Stage::callbacks:
      return Phase::callbacks;
    case Stage::place_sites:
    case Stage::constraints:
    case Stage::pass_site_forces:
    case Stage::weigh_virial:
      return Phase::other;
    default:
      return Phase::motion;
  }
}

void measure_motion(Particles const& particles, Measurement& measurement) {
  auto const velocity = particles.read(column::velocity);
  auto const masses = particles.read(column::mass);
  auto const flags = particles.read(column::propagation);
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if ((flags.value_or(i, 0) & propagation::site) != 0) continue;
    Vec3d const v = velocity.vector(i);
    double const mass = masses.value_or(i, 1);
    measurement.add(Measurement::kinetic_term, 0.5 * mass * norm2(v), mass, v);
  }
}

}  // namespace

HostEngine::HostEngine(State& state, Communicator ranks, Loops loops,
                       std::unique_ptr<BondedOffload> offload, std::unique_ptr<MeshSolver> mesh,
                       int threads)
    : state_(state),
      ranks_(std::move(ranks)),
      threads_(threads),
      particle_loop_(std::move(loops.particles)),
      pairs_(state, ranks_, std::move(loops.pairs)),
      bonded_(std::move(loops.bonds), std::move(offload)),
      coulomb_(state, ranks_, std::move(loops.charges),
               mesh ? std::move(mesh) : std::make_unique<HostMesh>(ranks_, loops.assignment)),
      transport_(state, ranks_),
      links_(state, ranks_),
      callbacks_(ranks_) {}

std::optional<Fault> HostEngine::place_sites() {
  follow_edits();
  run_body_stage(Stage::place_sites);
  return agree_on_fault();
}

std::optional<Fault> HostEngine::evaluate_forces(StepPlan const& plan) {
  follow_particles();
  run_stages(plan.forces);
  return agree_on_fault();
}

Progress HostEngine::advance(StepPlan const& plan, std::int64_t steps, Interrupt const& interrupt) {
  std::vector<Stage> after_move = plan.forces;
  after_move.insert(after_move.end(), plan.finish.begin(), plan.finish.end());
  auto const& descent = state_.dynamics->descent;

  if (plan.contains(Stage::rigid_positions) || plan.contains(Stage::place_sites)) follow_edits();

  Progress progress;
  stopwatch_ = {};
  Volume const earlier = ranks_.sent();
  while (progress.steps < steps) {
    largest_force_ = 0;
    run_stages(plan.move);
    progress.converged = descent && ranks_.max(largest_force_) < descent->f_max;
    if (progress.converged) {
      faults_ = {};  // of a move that is no step; the next call must not report them
      break;
    }

    state_.clock.edit().tick(*state_.dynamics);
    bool const has_rebuilt = follow_particles(reserve_for_slide());
    progress.list_builds += has_rebuilt ? 1 : 0;
    stopwatch_.lap(has_rebuilt ? Phase::lists : Phase::halo);
    run_stages(after_move);
    ++progress.steps;

    // This could ride on the next step's vote on the lists, but the run would then end a step late.
    bool const ends = ranks_.any(faults_.lowest() || (interrupt && interrupt()));
    if (ranks_.size() > 1) stopwatch_.lap(Phase::halo);
    if (ends) {
      progress.fault = agree_on_fault();
      break;
    }
  }
  progress.timings = {
      stopwatch_.timings.seconds,
      {ranks_.sent().messages - earlier.messages, ranks_.sent().bytes - earlier.bytes}};
  return progress;
}

MeasurementResult HostEngine::measure(Quantity quantity) {
  follow_particles();
  Measurement measurement(quantity, pairs_.matrix(), state_.bond_table->entries().size());
  measure_motion(state_.particles, measurement);
  pairs_.measure(measurement);
  coulomb_.measure(measurement, faults_);
  if (state_.particles.has(column::bond_row.id)) {
    bonded_.measure(state_, links_.partners(), measurement, faults_);
    links_.measure_charged_bonds(measurement);
  }
  if (quantity == Quantity::energy)
    measurement[Measurement::field_term][0] += call_back(/*wants_energy=*/true);
  ranks_.sum(measurement.values());
  return {std::move(measurement), agree_on_fault()};
}

std::optional<ListOrigin> HostEngine::list_origin() {
  if (ranks_.any(built_at_ != state_.structure_revision())) return std::nullopt;
  return ListOrigin{.box = built_in_,
                    .positions = built_from_,
                    .age = static_cast<std::int64_t>(state_.clock->step - built_in_step_),
                    .skin = skin()};
}

void HostEngine::resume(ListOrigin const& origin) {
  Particles& particles = state_.particles;
  ParticleId const* const id = particles.read(column::id).data;
  std::vector<ParticleId> const ids(id, id + particles.size());
  std::vector<Vec3d> present;
  particles.copy(column::position, present);
  Box const box = std::exchange(state_.box.evolve(), origin.box);
  auto const come_back = [&] {
    state_.box.evolve() = box;
    auto const position = particles.write(column::position);
    for (std::size_t k = 0; k < ids.size(); ++k) position.set(particles.find(ids[k]), present[k]);
  };

  particles.assign(column::position, origin.positions);
  try {
    DomainGrid const grid = balanced_grid();
    auto const is_foreign = [&](Vec3d const& place) { return grid.owner(place) != ranks_.rank(); };
    if (ranks_.any(std::ranges::any_of(origin.positions, is_foreign))) {
      come_back();
      return;
    }
    rebuild(/*was_edited=*/true);
  } catch (...) {
    come_back();
    throw;
  }
  come_back();
  built_in_step_ -= origin.age;
}

std::vector<DevicePart> HostEngine::device_parts() const {
  std::vector<DevicePart> parts = bonded_.device_parts();
  if (auto const mesh = coulomb_.device_part()) parts.push_back(*mesh);
  return parts;
}

bool HostEngine::runs_on_blocks(Stage stage) const {
  if (stage == Stage::limit_forces) return !state_.particles.has(column::torque.id);
  return stage <= Stage::descend || stage == Stage::external_forces || stage == Stage::thermostat;
}

void HostEngine::run_stages(std::span<Stage const> stages) {
  while (!stages.empty()) {
    auto const follows = [&](Stage stage) { return std::ranges::count(stages, stage) > 0; };
    auto const fused =
        std::ranges::find_if_not(stages, [&](Stage stage) { return runs_on_blocks(stage); }) -
        stages.begin();
    if (fused > 0) {
      run_particle_stages(stages.first(fused));
    } else if (stages.front() == Stage::pair_forces) {
      if (follows(Stage::bond_forces)) bonded_.start(state_, links_.partners());
      if (follows(Stage::coulomb_forces)) coulomb_.start(follows(Stage::weigh_virial));
      Dynamics const& dynamics = *state_.dynamics;
      pairs_.set_forces(dynamics.dpd ? Laws(dynamics, *state_.box, *state_.clock).dpd : PairBath(),
                        follows(Stage::weigh_virial));
    } else if (stages.front() == Stage::bond_forces) {
      bonded_.add_forces(state_, links_.partners(), faults_);
    } else {
      run_body_stage(stages.front());
    }
    stopwatch_.lap(phase_of(stages.front()));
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
  ParticleLoop const& loop = *particle_loop_;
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
    default:
      break;
  }
}

bool HostEngine::follow_particles(double reserve) {
  constexpr double edited = std::numeric_limits<double>::infinity();
  constexpr double due = std::numeric_limits<double>::max() / 4;
  double moved = edited;
  if (built_at_ == state_.structure_revision()) {
    bool const is_due = state_.clock->step - built_in_step_ >= steps_between_free_rebuilds;
    moved = pairs_.any()                                     ? pairs_.track()
            : is_due && !coulomb_.any() && !transport_.any() ? due
                                                             : 0;
    if (coulomb_.any()) moved = std::max(moved, coulomb_.track());
    if (transport_.any()) moved = std::max(moved, transport_.track());
  }
  // A vote, so that no rank can rebuild alone, whatever its revisions say.
  double const farthest = ranks_.max(moved);
  if (2 * (farthest + reserve) > skin()) {
    rebuild(farthest == edited);
    return true;
  }
  pairs_.follow(farthest);
  coulomb_.follow(farthest);
  links_.follow();
  return false;
}

double HostEngine::reserve_for_slide() const {
  auto const& protocol = state_.dynamics->shear;
  bool const has_lists = pairs_.any() || coulomb_.any() || transport_.any();
  return protocol && has_lists ? protocol->reserve_for_slide(state_.box->shear, state_.clock->time)
                               : 0;
}

void HostEngine::follow_edits() {
  if (ranks_.any(built_at_ != state_.structure_revision())) rebuild(/*was_edited=*/true);
}

DomainGrid HostEngine::balanced_grid() const {
  Vec3i const& shape = state_.list_settings->rank_grid;
  DomainGrid grid(*state_.box, shape, ranks_.rank(), balanced_thread_grid(shape, threads_));
  balance(grid, state_.particles, ranks_);
  return grid;
}

void HostEngine::rebuild(bool was_edited) {
  built_at_.reset();
  Particles& particles = state_.particles;
  fold_positions(particles, *state_.box, faults_);
  DomainGrid const grid = balanced_grid();
  migrate(particles, grid, ranks_);
  pairs_.rebuild(grid, was_edited);
  coulomb_.rebuild(grid, pairs_.any() ? std::optional(pairs_.skin()) : std::nullopt);
  transport_.rebuild(grid, pairs_.any() || coulomb_.any()
                               ? std::optional(std::max(pairs_.skin(), coulomb_.skin()))
                               : std::nullopt);
  links_.rebuild(grid);
  if (particles.has(column::bond_row.id)) {
    ranks_.fail_together([&] { bonded_.build(state_, links_.partners()); });
  }
  built_in_step_ = state_.clock->step;
  built_in_ = *state_.box;
  particles.copy(column::position, built_from_);
  built_at_ = state_.structure_revision();
}

std::optional<Fault> HostEngine::agree_on_fault() {
  return lowest_of_all(std::exchange(faults_, {}), ranks_);
}

}  // namespace doppio::host
