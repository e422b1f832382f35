#pragma once

#include "script_interface/classes/bond_registry.hpp"
#include "script_interface/classes/core_types.hpp"
#include "script_interface/classes/gpu_context.hpp"
#include "script_interface/classes/live_objects.hpp"
#include "script_interface/classes/solvers.hpp"
#include "script_interface/object/class_builder.hpp"
#include "script_interface/object/layout.hpp"
#include "simulation/simulation.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace doppio::script {

enum class Decomposition : std::uint8_t { regular, n_square, hybrid };

/// What a script has asked of the cell system.
struct CellChoice {
  Decomposition decomposition = Decomposition::regular;
  bool use_verlet_lists = true;
  std::optional<double> cutoff_regular;
  std::optional<std::array<int, 2>> connected_axes;
};

class Boundary;
class FluxObject;
class Scheme;
class Accumulator;
class Trials;

struct DueAccumulator {
  std::shared_ptr<Accumulator> accumulator;
  std::int64_t steps_left = 1;
};

/// A Simulation, and what scripts can read back but the core has no use for.
class System final : public Object {
 public:
  System(Context const& context, Vec3d const& box_l, Vec3<bool> const& periodicity,
         double min_global_cut, double time, std::optional<double> time_step, double force_cap,
         int max_oif_objects, std::optional<std::shared_ptr<GpuContext>> gpu_context);

  /// Systems that share a context share its stream, so they take turns.
  std::mutex& mutex() override { return gpu_context->mutex(); }

  State const& state() const { return simulation.state(); }
  /// The Simulation, once it has taken up the edits to the live objects. All ranks must call it.
  Simulation& current() {
    live.apply_to(simulation);
    return simulation;
  }
  /// Collective. The same for a run or a measurement, with the solver reviewed.
  Simulation& reviewed();
  /// Tells the solver object of the present tuning and box.
  void report_to_solver() const;
  /// On any rank by itself.
  Box current_box() const;
  void note_type(int type) { type_count = std::max(type_count, type + 1); }

  std::shared_ptr<GpuContext> gpu_context;
  Simulation simulation;
  BondRegistry bonds;
  LiveObjects live;
  std::shared_ptr<SolverObject> solver;
  std::shared_ptr<Scheme> scheme;  ///< null until a script chooses one
  std::array<std::shared_ptr<Boundary>, Faces::count> boundaries;  ///< null until a script sets one
  std::vector<std::shared_ptr<FluxObject>> fluxes;
  std::vector<Property> parameters;  ///< that the script has declared
  CellChoice cells;
  std::vector<DueAccumulator> accumulators;
  std::shared_ptr<Trials> trials;  ///< null until Monte Carlo is used
  /// The settings that each thermostat had last. They outlast `turn_off`.
  Dynamics last_thermostats;
  int type_count = 1;  ///< the highest type ever used, plus one
  double min_global_cut;
  int max_oif_objects;
  Value notes;
};

/// For a class with a Value named `notes`, which only the root uses.
template <class T> void add_notes(ClassBuilder<T>& builder) {
  builder.parameter(
      {"_notes", "Any value that a binding to another language wants to have saved."},
      [](T& self) { return self.notes; },
      [](T& self, Value const& notes) { self.notes = owned(notes); }, Dispatch::root);
}

void add_system_state(ClassBuilder<System>& builder);

/// The base of `system.part`, `system.integrator` and the like. It keeps its System alive.
class SystemPart : public Object {
 public:
  explicit SystemPart(std::shared_ptr<System> system) : system_(std::move(system)) {}

  std::mutex& mutex() final { return system_->mutex(); }

  std::shared_ptr<System> const& shared_system() const { return system_; }
  System& system() const { return *system_; }
  Simulation& simulation() const { return system_->simulation; }
  State const& state() const { return system_->state(); }

 private:
  std::shared_ptr<System> system_;
};

template <class Part> void add_owner(ClassBuilder<Part>& builder) {
  builder.read_only({"_system", "The owner."}, [](Part& self) { return self.shared_system(); });
}

/// For the state of a part, which a checkpoint then has only if the part is in use.
inline Value list_or_none(List list) { return list.empty() ? Value() : Value(std::move(list)); }

/// Begins the table of a part that is made from its System alone.
template <class Part>
ClassBuilder<Part> part_class(Registry& registry, char const* name, char const* help) {
  ClassBuilder<Part> builder(registry, {name, "part", help});
  builder.template constructor<std::shared_ptr<System>>({{"system", "The owner."}});
  add_owner(builder);
  return builder;
}

inline Simulation& simulation_of(System& system) { return system.simulation; }
inline Simulation& simulation_of(SystemPart& part) { return part.simulation(); }

/// The parameters that both the System and its integrator show.
template <class T> void add_clock_parameters(ClassBuilder<T>& builder) {
  builder
      .parameter(
          {"time", "The simulated time."}, [](T& self) { return self.state().clock->time; },
          [](T& self, double time) { simulation_of(self).set_time(time); })
      .unsaved()
      .parameter(
          {"time_step", "The length of a step; -1 until it is set.", positive},
          [](T& self) {
            double const time_step = self.state().dynamics->time_step;
            return time_step > 0 ? time_step : -1;
          },
          [](T& self, double time_step) { simulation_of(self).set_time_step(time_step); })
      .unsaved()
      .parameter(
          {"force_cap", "If positive, the norm to which each particle's total force is limited."},
          [](T& self) { return self.state().dynamics->force_cap; },
          [](T& self, double force_cap) { simulation_of(self).set_force_cap(force_cap); })
      .unsaved()
      .read_only({"step", "The number of steps that have been taken in all."},
                 [](T& self) { return self.state().clock->step; });
}

/// The parameters that both the System and its cell system show.
template <class T> void add_range_parameters(ClassBuilder<T>& builder) {
  builder
      .read_only({"max_cut_nonbonded", "The longest range of a pair potential; -1 if none."},
                 [](T& self) { return self.state().pair_table->longest_range(); })
      .read_only({"max_cut_bonded", "The longest range of a registered bond; -1 if none."},
                 [](T& self) { return self.state().bond_table->longest_range(); });
}

}  // namespace doppio::script
