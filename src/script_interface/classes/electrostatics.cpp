#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/solvers.hpp"
#include "script_interface/classes/system.hpp"

#include <memory>
#include <mutex>
#include <optional>

namespace doppio::script {
namespace {

using Slot = std::optional<std::shared_ptr<SolverObject>>;

/// P3M would run on these, but ESPResSo's interface refuses them.
void check_cell_system(ListSettings const& lists, Communicator const& ranks) {
  Vec3i const& grid = lists.rank_grid;
  if (lists.all_reach_far || (ranks.size() > 1 && !lists.far_reaching_types.empty())) {
    fail(ErrorKind::invalid_state,
         "P3M requires the regular decomposition, or on one rank the hybrid one");
  }
  if (grid.x < grid.y || grid.y < grid.z) {
    fail(ErrorKind::invalid_state, "P3M requires a node_grid that is sorted, largest first");
  }
}

class Electrostatics final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  Slot solver() const { return system().solver ? Slot(system().solver) : std::nullopt; }

  void set_solver(Slot const& slot) const {
    Solver settings;
    bool wants_gpu = false;
    if (slot) {
      std::scoped_lock const lock(LiveObject::shared_mutex());
      settings = (*slot)->settings();
      wants_gpu = ((*slot)->actor ? (*slot)->actor : *slot)->wants_gpu;
    }
    if (settings.is_p3m()) check_cell_system(*state().list_settings, simulation().ranks());

    bool const was_on_device = simulation().placement().electrostatics.on_device;
    if (wants_gpu) simulation().place(Part::electrostatics, /*on_device=*/true);
    try {
      system().current().set_solver(settings);
    } catch (...) {
      if (wants_gpu) simulation().place(Part::electrostatics, was_on_device);
      throw;
    }
    system().solver = slot.value_or(nullptr);
    system().report_to_solver();
  }

  /// The solver object may since have been tuned for another System.
  Value saved() const {
    if (!system().solver) return {};
    return Record{{"solver", encode(system().solver)}, {"tuning", tuning_of(state().solver->p3m)}};
  }

  void restore(Record const& saved) const {
    auto solver = take<std::shared_ptr<SolverObject>>(saved, "solver");
    std::scoped_lock const lock(LiveObject::shared_mutex());
    Solver settings = solver->settings();
    restore_tuning(settings.p3m, take<Record>(saved, "tuning"));
    simulation().restore_solver(settings);
    system().solver = std::move(solver);
  }
};

}  // namespace

void add_electrostatics_classes(Registry& registry) {
  part_class<Electrostatics>(registry, "Electrostatics",
                             "Holds the solver by which charges interact.")
      .parameter({"solver", "Setting it checks the System, and tunes. None switches charges off."},
                 &Electrostatics::solver, &Electrostatics::set_solver, Dispatch::collective)
      .unsaved()
      .state(&Electrostatics::saved, &Electrostatics::restore);
}

}  // namespace doppio::script
