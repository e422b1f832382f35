#pragma once

#include "analysis/survey.hpp"
#include "engine/engine.hpp"
#include "gpu/context.hpp"
#include "parallel/communicator.hpp"
#include "simulation/acceleration.hpp"
#include "simulation/lease.hpp"
#include "simulation/particle_editor.hpp"
#include "simulation/particle_reader.hpp"
#include "state/directory.hpp"
#include "state/state.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace doppio {

/// What a run does about the forces before its first step.
enum class InitialForces : std::uint8_t { evaluate_if_stale, evaluate, reuse };

/// What the engine has on the device beside the particles.
enum class EngineTable : std::uint8_t { potentials, fluxes, boundary_conditions };

/// Takes samples within a run. It must do the same on every rank.
class Observer {
 public:
  virtual ~Observer() = default;
  /// At least 1.
  virtual std::int64_t steps_until_due() const = 0;
  /// The steps may also be fewer. After a fault it takes no sample, and remains due.
  virtual void note_steps(std::int64_t steps, bool may_sample) = 0;
};

/// What one run leaves to the next, beside the particles and the settings.
struct Carryover {
  Clock clock;
  PistonState piston;
  std::vector<Load> loads;  ///< of all ranks
  double steps_per_list = 0;
  bool forces_are_current = false, solver_is_reviewed = false, has_warned_of_error = false;
  std::optional<ListOrigin> lists;
};

/// Of the runs since the last reset, on this rank.
struct RunRecord {
  std::int64_t steps = 0, list_builds = 0;
  double seconds = 0;
  double sampling = 0;  ///< by accumulators
  Timings timings;
};

/// One simulated system: its state, and the engine that moves it. Every rank holds one.
///
/// A method that throws a check's error has changed nothing. There are three kinds of method:
/// - *root*: called on the root alone.
/// - *replicated*: called on every rank, in the same order but not necessarily at the same time.
/// - *collective*: called on every rank together; all ranks return, or all throw.
class Simulation final : private gpu::Tenant {
 public:
  /// Replicated. Starts with the `cpu_simd` engine. Without a context it makes its own.
  Simulation(Communicator ranks, Box const& box, std::shared_ptr<gpu::Context> context = {});
  Simulation(Simulation const&) = delete;
  Simulation& operator=(Simulation const&) = delete;
  ~Simulation() override;

  // Any rank, at any time.
  Communicator const& ranks() const { return ranks_; }
  State const& state() const { return state_; }
  gpu::Context& context() const { return *context_; }
  ModeChoice const& mode() const { return mode_; }
  Acceleration acceleration() const { return mode_.asked; }
  Placement const& placement() const { return placement_; }
  MathMode math_mode() const { return context_->math_mode(); }
  /// The script's, else the engine's choice, which is zero before the first list is built.
  double skin() const;
  /// In the last run; zero if it built no list.
  double steps_per_list() const { return steps_per_list_; }

  /// As the script has set them.
  std::optional<int> threads() const { return threads_; }
  RunRecord const& record() const { return record_; }

  // Root.
  Directory& directory() { return directory_; }
  Directory const& directory() const { return directory_; }

  // Replicated.
  ParticleEditor edit_particles() {
    refuse_while_leased();
    return {state_, directory_, ranks_};
  }
  void refuse_while_leased() const;
  /// Refuses a range beyond half a periodic edge, unless these types may reach far.
  void set_pair_potential(int type_a, int type_b, Kept<PairPotential> const& potential);
  void unset_pair_potential(int type_a, int type_b, std::size_t kind);
  void clear_pair_potentials();
  BondTable& edit_bond_table() { return state_.bond_table.edit(); }
  void set_time(double time);
  void set_time_step(double time_step);
  void set_force_cap(double force_cap);
  /// For integrators and thermostats. Whether they fit together is checked when a run starts.
  Dynamics& edit_dynamics() { return state_.dynamics.edit(); }
  void stop_piston() { state_.piston.momentum = 0; }
  /// Empty restores a plain box. Both of its axes must be periodic.
  void set_shear(std::optional<ShearProtocol> const& protocol);
  /// `keeps_loads` if the surfaces are the same as before, though they may have moved.
  void set_constraints(Constraints constraints, bool keeps_loads);
  /// Refuses a flux beyond half a periodic edge. Species keep their places.
  void set_transport(Transport transport);
  /// `keeps_forces` if they only take the places of those that a checkpoint lacks.
  void set_callbacks(std::vector<Callback> callbacks, bool keeps_forces);
  /// Lets all types, or these, have a range beyond half a periodic edge.
  void set_far_reaching(bool all, std::vector<int> types);
  /// Of the active solver. Empty is no check.
  void set_neutrality_tolerance(std::optional<double> tolerance);
  /// Empty leaves it to the engine.
  void set_skin(std::optional<double> skin);
  void set_rank_grid(Vec3i const& shape);
  /// For each rank. Empty is automatic.
  void set_threads(std::optional<int> threads) { threads_ = threads; }
  void reset_record() { record_ = {}; }
  /// Of a part that is off the device. Empty is automatic.
  void set_launch_shape(Part part, std::optional<int> blocks, std::optional<int> threads);

  // Collective.
  ParticleReader read_particles() const { return {state_, ranks_}; }
  /// Keeps the unfolded positions, and the shear. An axis whose periodicity changes gets plain
  /// faces.
  void set_box(Box const& box);
  /// Particles that were folded along an axis that gets a wall stay at their folded positions.
  void set_faces(Faces const& faces, Vec3<bool> const& periodic);
  /// Scales the positions with the edges.
  void rescale_box(Vec3d const& edges);
  /// Checks the system, and tunes a P3M that lacks its parameters.
  void set_solver(Solver solver);
  /// Precedes a run or a measurement. It checks the system again, and if the accuracy is spoilt
  /// either tunes again or, once, returns a warning.
  std::optional<std::string> review_solver();
  /// A piston spoils the accuracy within a run, which must then pause for a review. Positive.
  std::optional<std::int64_t> steps_until_review() const;
  /// Also puts every part where that mode has it.
  void set_acceleration(Acceleration acceleration);
  /// The math mode is the context's, and so also that of other Simulations which share it.
  void set_math_mode(MathMode math_mode);
  void place(Part part, bool on_device);
  /// Has the device drop its copy, if it has one, and so upload it again.
  void refresh(Part part);
  void refresh(EngineTable table);
  /// Of each rank, in the next run.
  int threads_in_use() { return threads_for(mode_.in_use, placement_); }
  /// Where each part of the step runs, and why.
  std::string explain();
  /// Hands each particle to the rank that owns its position, and returns their numbers by rank.
  std::vector<std::int64_t> redistribute();
  /// Returns the number of steps taken. A fault becomes a `simulation` error.
  std::int64_t run(std::int64_t steps, InitialForces initial_forces, Interrupt const& interrupt,
                   Observer* observer = nullptr);
  Measurement measure(Quantity quantity);
  /// Of the last force evaluation, summed over all particles.
  Load load_on(std::size_t surface) const;
  /// For one-off analysis: with the links delivered, and the virtual sites in place.
  State const& settled_state();
  /// Returns `work(survey)`. Within a run the links and the sites are in place already.
  template <class Work> auto surveyed(Work work) {
    Sampler* const device = device_sampler();
    auto const scope = context_->enter();
    Survey survey(state_, ranks_, selector_, device,
                  [this](Quantity kind) { return measure(kind); });
    return keeping_forces([&] { return work(survey); });
  }

  /// On one device the rows stay there.
  std::shared_ptr<Lease> lend(std::vector<Property> properties);
  /// Writes the rows that differ, or throws and writes none. It takes a copy of a lease that is
  /// gone. Returns the highest type that it has written, or zero.
  int take_back(Lease const& lease);

  /// Tells the owners of the edits in the Directory.
  void deliver_links();
  /// Delivers the links, and changes nothing else.
  Carryover carryover();
  /// Takes a solver as it was, without checks or tuning.
  void restore_solver(Solver const& solver) { state_.solver.edit() = solver; }
  /// The last act of a restart. The lists are built when they are first needed, if the engine and
  /// the state still fit them then.
  void resume(Carryover carryover);

 private:
  void fetch_from_device() override {
    refuse_while_leased();
    state_.particles.fetch_all();
  }
  void leave_device() noexcept override;
  /// Collective. Whether there is one, made for the present math mode and threads.
  bool engine_is_current();
  /// Collective. Makes the engine anew if the context has changed under it.
  Engine& engine();
  /// The same for work on the particles, which takes up the lists of a restart.
  Engine& resumed_engine();
  /// Forgets those lists if they no longer fit.
  void review_resumption();
  Sampler* device_sampler();
  ResidentColumns* resident_columns();
  std::vector<ParticleId> all_ids() const;
  Progress advance(StepPlan const& plan, std::int64_t steps, Interrupt const& interrupt,
                   Observer* observer);
  int threads_for(Acceleration mode, Placement const& placement);
  void replace_engine(Acceleration mode, MathMode math_mode, Placement const& placement);

  void check_box(Box const& box) const;
  /// Makes a surface of each face that acts through the pair potentials.
  void place_walls();
  /// A position in another image depends on the shear, so this precedes any change of that.
  void fold_particles();
  /// Brings the shear of the box to the present time.
  void align_shear();
  /// Collective. Returns the flags of propagation in use.
  int prepare_particles();
  void place_sites(int propagation);
  void count_charges();
  void tune(Solver& solver) const;
  void raise(std::optional<Fault> const& fault) const;
  bool forces_are_current() const { return forces_at_ == state_.revision(); }
  /// For work that sorts or moves data, and changes no physics.
  template <class Work> auto keeping_forces(Work work) {
    bool const were_current = forces_are_current();
    auto result = work();
    if (were_current) forces_at_ = state_.revision();
    return result;
  }

  Communicator ranks_;
  std::shared_ptr<gpu::Context> context_;
  State state_;
  Directory directory_;
  ModeChoice mode_;
  Placement placement_;
  std::unique_ptr<Engine> engine_;  ///< null until it is needed, also after leaving the device
  MathMode math_mode_of_engine_ = MathMode::automatic;
  std::optional<int> threads_, available_threads_;
  int threads_of_engine_ = 1;
  RunRecord record_;
  std::optional<Revision> forces_at_;
  double steps_per_list_ = 0;

  std::optional<Revision> charges_counted_at_;
  std::optional<std::pair<Vec3d, ChargeTotals>> reviewed_;  ///< the edges and charges at that time
  bool has_warned_of_error_ = false;

  struct Resumption {
    ListOrigin lists;
    Revision structure, positions;
  };
  std::optional<Resumption> resumption_;
  Selector selector_;
  bool is_running_ = false;
  std::weak_ptr<Lease> lease_;
};

}  // namespace doppio
