#include "cuda/cuda_engine.hpp"

#include "base/error.hpp"
#include "engine/crowding.hpp"

#include <algorithm>
#include <utility>

namespace doppio::cuda {
namespace {

/// Without pair potentials nothing asks for new lists, but folding keeps the coordinates small.
constexpr Step steps_between_free_rebuilds = 200;

/// Ghosts come from a little beyond the lists, so that no rounding can list one that is unexpected.
constexpr double halo_in_list_ranges = 1.001;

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

CudaEngine::CudaEngine(State& state, Communicator ranks, gpu::Context& context, Precision precision,
                       Placement const& placement)
    : state_(state),
      ranks_(std::move(ranks)),
      precision_(precision),
      launcher_(context),
      roster_(state, ranks_),
      particles_(state.particles, roster_, launcher_),
      pairs_(context),
      bonds_(placement.bonded_on_device(), launcher_.stream),
      host_terms_(state, roster_, bonds_, launcher_),
      body_tables_(state, launcher_),
      species_tables_(launcher_.stream),
      rows_(state, roster_, particles_, launcher_, context.device().id),
      callbacks_(ranks_),
      coulomb_(state, ranks_, context, launcher_, precision),
      queue_(launcher_, precision) {
  launcher_.placement = placement;
  if (ranks_.size() > 1) domain_.emplace(ranks_, launcher_);
  device_.control = queue_.control_on_device();
}

std::optional<Fault> CudaEngine::place_sites() {
  follow_state();
  prepare_stages();
  run_stages(std::array{Stage::place_sites}, now_);
  read_control();
  if (domain_) domain_->report_home(device_, control_.side(now_));
  particles_.mark_all_written();
  lists_valid_at_ = list_revision();
  has_late_moves_ = true;
  return take_fault();
}

std::optional<Fault> CudaEngine::evaluate_forces(StepPlan const& plan) {
  follow_state();
  follow_late_moves();
  if (is_staged(plan)) {
    prepare_stages();
    run_stages(plan.generalised().forces, now_);
    fetch_loads();
    particles_.mark_written(column::torque.id);
  } else {
    device_.motion = motion_of(state_, plan, now_);
    evaluate(now_, Ending::store_force);
  }
  read_control();
  if (domain_) domain_->report_home(device_, control_.side(now_));
  particles_.mark_written(column::force.id);
  return take_fault();
}

Progress CudaEngine::advance(StepPlan const& plan, std::int64_t steps, Interrupt const& interrupt) {
  if (steps == 0) return {};
  follow_state();
  if (ranks_.any(static_cast<bool>(control_.faults[now_ & 1]))) return {.fault = take_fault()};

  Step const first = now_;
  Step const earlier_builds = control_.builds - repeated_builds_;
  Step const most_steps =
      ranks_.any(bonds_.rows().standing_fault().has_value()) ? 1 : never - 1 - first;
  Step const goal = first + std::min<Step>(steps, most_steps);
  bool const staged = is_staged(plan);
  Step last = first;
  if (staged) {
    prepare_stages();
    last = run_staged(plan.generalised(), goal, interrupt);
  } else {
    device_.motion = motion_of(state_, plan, now_);
    last = is_paced() ? run_paced(goal, interrupt) : run_freely(goal, interrupt);
  }
  has_late_moves_ = plan.contains(Stage::slide);

  Progress progress{.steps = last - first - (control_.converged ? 1 : 0),
                    .list_builds = control_.builds - repeated_builds_ - earlier_builds,
                    .converged = control_.converged};
  if (staged && progress.steps > 0) fetch_loads();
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
  follow_late_moves();
  Measurement measurement(quantity, pairs_.matrix(), state_.bond_table->entries().size());
  MeasuredTerms const terms{.quantity = quantity,
                            .first_bond = Measurement::bond_term(0),
                            .first_pair = measurement.pair_term(0, 0, false)};
  std::size_t const count = measurement.values().size() / measurement.width() *
                            (quantity == Quantity::energy ? 1 : MeasuredTerms::virial_sums);
  ranks_.fail_together([&] {
    fill(measurement, sums_.compute(count, launcher_.stream, [&](ExactSums::View const& sums) {
      launch_measure(launcher_, device_, now_, terms, sums);
    }));
    if (host_terms_.any()) {
      host_terms_.measure(device_, control_.side(now_), measurement, host_faults_);
    }
  });
  coulomb_.measure(device_, now_, control_.side(now_), measurement);
  if (quantity == Quantity::energy)
    measurement[Measurement::field_term][0] +=
        call_back(now_, *state_.clock, /*wants_energy=*/true);
  ranks_.sum(measurement.values());
  read_control();
  return {std::move(measurement), take_fault()};
}

std::vector<DevicePart> CudaEngine::device_parts() const {
  Placement const& placement = launcher_.placement;
  std::vector<DevicePart> parts{
      {Part::engine, precision(),
       concat("one fused kernel, and more for models beyond point particles",
              pairs_.view().linked_step != nullptr ? ", pair expressions compiled in" : "",
              domain_ ? concat(", ", roster_.known().size(), " particles known to this rank") : "",
              launcher_.overlaps ? ", overlapped launches; " : "; ",
              describe_shape(placement.engine)),
       traffic()}};
  if (placement.bonds.on_device) {
    parts.push_back({Part::bonds, precision(), "in the engine's kernel", "nothing"});
  }
  for (Part const part : {Part::angles, Part::dihedrals}) {
    if (!placement[part].on_device) continue;
    parts.push_back({part, Precision::fp64, describe_shape(placement[part]), "nothing"});
  }
  if (auto const mesh = coulomb_.part()) parts.push_back(*mesh);
  return parts;
}

std::string CudaEngine::traffic() const {
  bool const calls_back = !state_.callbacks->empty();
  std::string text =
      is_paced() || calls_back ? "a status word" : "only a status word per batch of steps";
  if (domain_) {
    text += concat(", and the positions of ", domain_->ghosts(), " ghosts from ", domain_->peers(),
                   " other ranks ",
                   domain_->bypasses_host() ? "by CUDA-aware MPI" : "through pinned memory");
  }
  auto const is_on_host = [kinds = launcher_.placement.bonded_on_device()](auto const& entry) {
    return !kinds.contains(entry.kind);
  };
  if (domain_ ? std::ranges::any_of(state_.bond_table->entries(), is_on_host) : host_terms_.any())
    text += ", and all positions and forces for the bonded kinds on the host";
  if (coulomb_.uses_host()) text += ", and all positions and forces for the mesh on the host";
  if (calls_back && (domain_ || std::ranges::any_of(*state_.callbacks, &Callback::needs_host)))
    text += ", and all positions and forces for each callback on the host";
  return text;
}

void CudaEngine::follow_state() {
  roster_.update();
  ranks_.fail_together([&] {
    // Only the host's rank has an edit, and the particle may be with any other.
    if (mirror_particles() && domain_) lists_valid_at_.reset();
  });
  if (!state_.dynamics->barostat && state_.box->edges != laid_out_edges_) lists_valid_at_.reset();
  if (ranks_.any(lists_valid_at_ != list_revision())) {
    lists_valid_at_.reset();
    ranks_.fail_together([&] { lay_out(); });
    coulomb_.prepare();
    if (domain_) domain_->start_at_home(roster_);
    queue_.pace().restart();
    has_late_moves_ = false;
    // Sorting folds the positions, also if the lists then find no memory.
    particles_.mark_written(column::position.id);
    particles_.mark_written(column::image.id);
    redistribute(now_, /*in_run=*/false);
    build_lists(now_);
    lists_valid_at_ = list_revision();
  }
}

bool CudaEngine::mirror_particles() {
  bool const any_dynamic = particles_.update();
  point_at_columns();
  return any_dynamic;
}

void CudaEngine::point_at_columns() {
  device_.columns = particles_.home_columns();
  device_.sorted = particles_.sorted_columns();
  if (host_terms_.any()) device_.columns.external_force = host_terms_.forces();
}

void CudaEngine::follow_late_moves() {
  if (!std::exchange(has_late_moves_, false)) return;
  if (!ranks_.any(control_.stale_at == now_)) {
    share_positions(now_);
    return;
  }
  lists_valid_at_.reset();
  follow_state();
}

void CudaEngine::lay_out() {
  Particles const& known = roster_.known();
  pairs_.update(state_, roster_, precision(), launcher_.stream);
  bonds_.update(known, state_.bond_table, launcher_.stream);
  host_terms_.lay_out();
  point_at_columns();
  body_tables_.lay_out(known);
  species_tables_.lay_out(*state_.transport, pairs_.matrix(), known.size());
  // A rank that knows no particle still has its part in the mesh.
  coulomb_.lay_out(std::max<std::size_t>(known.size(), roster_.total() > 0 ? 1 : 0),
                   !bonds_.rows().empty());
  queue_.before_forces = nullptr;
  if (coulomb_.any()) {
    queue_.before_forces = [this](Step step) { coulomb_.enqueue_forces(device_, step, 0); };
  }
  if (domain_) domain_->lay_out(roster_, particles_.luggage());

  device_.size = static_cast<Index>(known.size());
  device_.pairs = pairs_.view();
  device_.pairs.properties = {particles_.body_columns().properties, device_.sorted.home};
  device_.bonds = bonds_.view();
  device_.sites = body_tables_.sites();
  lay_out_space();
}

Ranges CudaEngine::choose_ranges() const {
  Box const& box = *state_.box;
  auto const size = static_cast<double>(roster_.total());
  double const coulomb = coulomb_.cutoff();
  Ranges ranges{pairs_.shortest_range(), std::max(pairs_.longest_range(), coulomb), 0,
                pairs_.usual_range()};
  if (ranges.longest_cutoff == 0) return ranges;
  double preferred =
      ranges.usual_cutoff > 0 ? preferred_skin(ranges.usual_cutoff, size / box.volume()) : 0;
  if (coulomb > 0) {
    double const share = preferred > 0 ? state_.charges.count / size : 1;
    preferred =
        std::lerp(preferred, preferred_skin(coulomb, state_.charges.count / box.volume()), share);
    if (ranges.shortest_cutoff == 0 || coulomb < ranges.shortest_cutoff)
      ranges.shortest_cutoff = coulomb;
    // Both lists search the same cells. Charges would like them wide, and get as much of that as
    // costs the other list little.
    double const holds_a_few = std::cbrt(4 * box.volume() / size);
    double const least = ranges.usual_cutoff > 0 ? ranges.usual_cutoff : coulomb / 2;
    ranges.usual_cutoff = std::max(least, std::min(coulomb, holds_a_few - preferred));
  }
  ranges.skin =
      std::min(usable_skin(state_, preferred), widest_skin_in_cutoffs * ranges.usual_cutoff);
  // Where a pair changes to another image across a sheared boundary, its distance jumps.
  if (box.shear.active) {
    ranges.skin =
        std::clamp(box.edges[box.shear.normal] / 2 - ranges.longest_cutoff, 0.0, ranges.skin);
  }
  return ranges;
}

void CudaEngine::lay_out_space() {
  Box const& box = *state_.box;
  // A region is at most about eight bricks. The grid must not depend on who is there, since it
  // decides the order of the sums.
  std::size_t const size = std::min(roster_.total(), 8 * roster_.total() / ranks_.size());
  Ranges const ranges = choose_ranges();
  double const cutoff = ranges.longest_cutoff;
  bool const has_pairs = cutoff > 0;
  skin_ = ranges.skin;
  laid_out_coulomb_cutoff_ = coulomb_.cutoff();
  device_.layout = has_pairs ? Layout(box, size, ranges) : Layout::without_pairs(box, size);
  device_.charges = coulomb_.view();
  storage_.resize(roster_.known().size(), device_.layout.grid, launcher_.stream);

  device_.set_box(box);
  laid_out_edges_ = box.edges;
  device_.lists = storage_.lists(has_pairs ? never : steps_between_free_rebuilds);
  bool const reaches_excluded = pairs_.has_friction() || state_.transport->longest_range() > 0;
  bool const looks_up_homes = domain_ || device_.has_links() || device_.pairs.giant_count > 0 ||
                              (reaches_excluded && device_.columns.exclusions != nullptr);
  device_.sort = storage_.sort_space(looks_up_homes);
  if (!domain_) return;
  device_.domain = domain_->view(
      state_, has_pairs ? halo_in_list_ranges * (cutoff + device_.layout.padding) : 0);
}

Revision CudaEngine::list_revision() const {
  return state_.structure_revision() + state_.particles.revision(column::position.id);
}

void CudaEngine::redistribute(Step step, bool in_run) {
  if (!domain_) return;
  Domain& domain = *domain_;
  if (!domain.redistribute(device_, step, control_.side(step))) {
    renew_roster(step, in_run);
    domain.start_at_home(roster_);
    if (!domain.redistribute(device_, step, control_.side(step)))
      fail(ErrorKind::internal, "a rank lacks a particle that has just been gathered");
  }
  read_control();  // for the faults of folding
}

void CudaEngine::renew_roster(Step step, bool in_run) {
  read_control();
  if (FaultCode& code = control_.faults[step & 1]; code && code.names_a_bond()) {
    host_faults_.report(
        bonds_.decode(std::exchange(code, {}), roster_.known(), *state_.bond_table));
    queue_.write_control(control_);
  }
  lists_valid_at_.reset();
  if (in_run) particles_.mark_all_written();
  roster_.renew(device_.domain.reach);
  ranks_.fail_together([&] {
    mirror_particles();
    lay_out();
  });
  if (in_run) {
    particles_.mark_all_written();
    point_at_bodies();
  } else {
    particles_.mark_written(column::position.id);
    particles_.mark_written(column::image.id);
  }
}

void CudaEngine::build_lists(Step step) {
  ranks_.fail_together([&] {
    while (true) {
      request_lists(step);
      launch_rebuild(launcher_, device_, {step}, /*after_move=*/false);
      read_control();
      particles_.set_side(control_.side(step));
      if (!lists_overflowed()) break;
      grow_lists(step);
    }
  });
  if (domain_) launch_assign_roles(launcher_, device_);
}

void CudaEngine::grow_lists(Step step) {
  if (CrowdCount const& count = control_.crowd; count.particles > 0) {
    auto const neighbours = static_cast<double>(count.neighbours);
    Crowd const crowd{.first = static_cast<ParticleId>(count.pair >> 32U),
                      .second = static_cast<ParticleId>(count.pair & UINT32_MAX),
                      .neighbours = neighbours / static_cast<double>(count.particles),
                      .bytes = neighbours * sizeof(Index),
                      .cutoff = choose_ranges().longest_cutoff,
                      .skin = skin_};
    crowd.check(state_.clock->step + (step - now_));
  }
  storage_.grow(control_.list_chunks);
  device_.lists = storage_.lists(device_.lists.longest_life);
  ++repeated_builds_;
}

void CudaEngine::grow_lists_or_give_up(Step step) {
  try {
    grow_lists(step);
  } catch (...) {
    give_up_at(step);
    throw;
  }
}

void CudaEngine::request_lists(Step step) {
  control_.stale_at = step;
  control_.last_step = control_.faults[step & 1] ? step : never;
  queue_.write_control(control_);
}

Step CudaEngine::run_freely(Step last, Interrupt const& interrupt) {
  launch_move(launcher_, device_, now_);
  for (Step next = now_ + 1;; request_lists(next)) {
    last = queue_.enqueue(device_, next, last, interrupt);
    read_control();
    if (!lists_overflowed()) break;
    next = control_.last_step + 1;
    grow_lists_or_give_up(next);
  }
  if (control_.converged) return control_.last_step + 1;
  if (control_.last_step >= last) return last;
  last = control_.last_step;
  finish_again(last);
  return last;
}

void CudaEngine::evaluate(Step step, Ending ending) {
  if (host_terms_.any()) host_terms_.update_forces(device_, control_.side(step), host_faults_);
  if (coulomb_.any()) coulomb_.enqueue_forces(device_, step, control_.side(step));
  launch_step(launcher_, device_, precision(), {step}, ending);
}

void CudaEngine::finish_again(Step step) {
  launch_step(launcher_, device_, precision_, {step}, Ending::finish_step);
  read_control();
}

void CudaEngine::give_up_at(Step step) {
  arrive_at(step, step - now_);
  take_fault();
}

void CudaEngine::arrive_at(Step step, Step ticks) {
  if (domain_) domain_->report_home(device_, control_.side(step));
  Clock& clock = state_.clock.edit();
  for (Step k = 0; k < ticks; ++k) clock.tick(*state_.dynamics);
  align_shear(clock.time);
  if (control_.built_at > now_) particles_.mark_written(column::image.id);
  for (auto const column : {column::position, column::velocity, column::force}) {
    particles_.mark_written(column.id);
  }
  now_ = step;
  particles_.set_side(control_.side(now_));
}

void CudaEngine::read_control() { control_ = queue_.read_control(); }

std::optional<Fault> CudaEngine::take_fault() {
  FaultLog faults = std::exchange(host_faults_, {});
  if (auto const& standing = bonds_.rows().standing_fault()) faults.report(*standing);
  if (FaultCode const code = control_.faults[now_ & 1]) {
    faults.report(bonds_.decode(code, roster_.known(), *state_.bond_table));
  }
  auto const lowest = lowest_of_all(faults, ranks_);
  // This also forgets what a move that was not kept has found.
  if (lowest || control_.last_step != never) {
    control_ = {.builds = control_.builds,
                .built_at = control_.built_at,
                .stale_at = control_.stale_at == now_ ? now_ : never,
                .offset_at_build = control_.offset_at_build};
    queue_.write_control(control_);
  }
  return lowest;
}

}  // namespace doppio::cuda
