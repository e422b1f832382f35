#include "script_interface/classes/system.hpp"

#include "base/error.hpp"
#include "script_interface/classes/acceleration.hpp"
#include "script_interface/classes/choices.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/dispatch/dispatcher.hpp"
#include "script_interface/object/warnings.hpp"

#include <string>
#include <vector>

namespace doppio::script {
namespace {

constexpr int all_axes = 3;
constexpr Choices<int, 4> directions{"dir", {{{"x", 0}, {"y", 1}, {"z", 2}, {"xyz", all_axes}}}};

constexpr Choices<SiteRule, 3> site_rules{
    "rule",
    {{{"nothing", SiteRule::nothing},
      {"position", SiteRule::position},
      {"position_and_orientation", SiteRule::position_and_orientation}}}};

double checked_min_global_cut(double range) {
  if (range < 0 && range != -1) {
    fail(ErrorKind::invalid_value, "min_global_cut must be >= 0 or -1, not ", range);
  }
  return range;
}

void rescale(System& self, double edge, Value const& direction) {
  int const axis = direction.kind() == ValueKind::text
                       ? directions.parse(direction.as<std::string>())
                       : admitted<int>(direction, "dir", {0, 2});
  Vec3d edges{edge, edge, edge};
  if (axis != all_axes) {
    edges = self.state().box->edges;
    edges[axis] = edge;
  }
  self.current().rescale_box(edges);
  self.report_to_solver();
}

Field const box_l{"box_l", "The edges of the box, which spans [0, box_l).", positive};
Field const periodicity{"periodicity", "Which axes are periodic.", {}, List{true, true, true}};
Field const min_global_cut{
    "min_global_cut", "A lower bound for interaction_range. No result depends on it.", {}, -1};
Field const max_oif_objects{"max_oif_objects", "Only stored.", non_negative, 0};

void add_box(ClassBuilder<System>& builder) {
  builder
      .parameter(
          box_l, [](System& self) { return self.state().box->edges; },
          [](System& self, Vec3d const& edges) {
            self.current().set_box({edges, self.state().box->periodic});
            self.report_to_solver();
          },
          Dispatch::collective)
      .parameter(
          periodicity, [](System& self) { return self.state().box->periodic; },
          [](System& self, Vec3<bool> const& periodic) {
            Box const before = *self.state().box;
            self.current().set_box({before.edges, periodic});
            for (int k = 0; k < Faces::count; ++k) {
              if (periodic[k / 2] != before.periodic[k / 2]) self.boundaries.at(k) = nullptr;
            }
          },
          Dispatch::collective)
      .method({"volume", "The volume of the box.", Dispatch::root},
              [](System& self) { return self.state().box->volume(); })
      .method({"velocity_difference",
               "The velocity of the nearest image of a second particle, relative to a first.",
               Dispatch::root,
               {{"p1", "The folded position of the first."},
                {"v1", "Its velocity."},
                {"p2", "The folded position of the second."},
                {"v2", "Its velocity."}}},
              [](System& self, Vec3d const& p1, Vec3d const& v1, Vec3d const& p2, Vec3d const& v2) {
                return self.current_box().relative_velocity(p2, v2, p1, v1);
              })
      .method({"change_volume_and_rescale_particles",
               "Sets edges of the box, and scales the positions with them.",
               Dispatch::collective,
               {{"d_new", "The new edge.", positive},
                {"dir", "'x', 'y' or 'z' (or 0, 1, 2), or 'xyz' for all three.", {}, "xyz"}}},
              &rescale);
}

void add_type_counts(ClassBuilder<System>& builder) {
  Range const types{type_range.lowest, type_range.highest, ErrorKind::invalid_argument};
  builder
      .method({"setup_type_map",
               "Not needed: number_of_particles can count any type.",
               Dispatch::root,
               {{"type_list", "Particle types.", types}}},
              [](System&, std::vector<int> const&) {})
      .method({"number_of_particles",
               "The number of particles of a type.",
               Dispatch::collective,
               {{"type", "A particle type.", types}}},
              [](System& self, int type) {
                return self.simulation.read_particles().count_of_type(type);
              });
}

ObjectRef start_system(Dispatcher& dispatcher, List& arguments,
                       std::function<ObjectRef()> const& construct) {
  if (Value& context = arguments.back(); context.is_none()) {
    context = dispatcher.call(*script_classes().find("Context").constructor, nullptr);
  }
  ObjectRef system = construct();
  // Read here and passed on, since only rank 0 is sure to have the variable.
  if (auto const mode = default_acceleration()) {
    dispatcher.call(*system->class_info().parameter("acceleration").set, system.get(),
                    {name_of(*mode)});
  }
  return system;
}

}  // namespace

System::System(Context const& context, Vec3d const& box_l, Vec3<bool> const& periodicity,
               double min_global_cut, double time, std::optional<double> time_step,
               double force_cap, int max_oif_objects,
               std::optional<std::shared_ptr<GpuContext>> gpu_context)
    : gpu_context(std::move(gpu_context).value_or(nullptr)),  // `start_system` has made one
      simulation(context.communicator, {box_l, periodicity}, this->gpu_context->shared_core()),
      min_global_cut(checked_min_global_cut(min_global_cut)),
      max_oif_objects(max_oif_objects) {
  simulation.set_time(time);
  simulation.set_force_cap(force_cap);
  if (time_step) simulation.set_time_step(*time_step);
}

Simulation& System::reviewed() {
  bonds.refuse_placeholders();
  current();
  if (!solver) return simulation;
  {
    std::scoped_lock const lock(LiveObject::shared_mutex());
    simulation.set_neutrality_tolerance(solver->tolerance());
  }
  auto const warning = simulation.review_solver();
  if (warning && simulation.ranks().is_root()) warn(*warning);
  report_to_solver();
  return simulation;
}

void System::report_to_solver() const {
  if (!solver) return;
  std::scoped_lock const lock(LiveObject::shared_mutex());
  solver->adopt(*state().solver, state().box->edges);
}

Box System::current_box() const {
  Box box = *state().box;
  if (auto const shear = live.shear()) box.shear = shear->at(state().clock->time);
  return box;
}

void add_system_classes(Registry& registry) {
  ClassBuilder<System> builder(registry,
                               {.name = "System",
                                .help = "A box, its particles, and all that acts on them.",
                                .construction = start_system});
  builder.constructor<Vec3d, Vec3<bool>, double, double, std::optional<double>, double, int,
                      std::optional<std::shared_ptr<GpuContext>>>(
      {box_l,
       periodicity,
       min_global_cut,
       {"time", "The time at the start.", {}, 0},
       {"time_step", "The length of a step.", positive},
       {"force_cap", "If positive, the largest force on a particle.", {}, 0},
       max_oif_objects,
       {"context", "The GPU context to work in. Without one the System makes its own."}});
  add_box(builder);
  add_clock_parameters(builder);
  add_range_parameters(builder);
  add_acceleration_members(builder);
  add_type_counts(builder);
  builder
      .parameter(
          {"_site_rule",
           "What virtual sites take on of their references: 'nothing', 'position' or "
           "'position_and_orientation'."},
          [](System& self) { return site_rules.name_of(self.state().dynamics->site_rule); },
          [](System& self, std::string const& rule) {
            self.simulation.edit_dynamics().site_rule = site_rules.parse(rule);
          })
      .parameter(
          min_global_cut, [](System& self) { return self.min_global_cut; },
          [](System& self, double range) { self.min_global_cut = checked_min_global_cut(range); })
      .parameter(
          max_oif_objects, [](System& self) { return self.max_oif_objects; },
          [](System& self, int count) { self.max_oif_objects = count; });
  add_system_state(builder);  // last, since it takes note of the revisions of all else
}

}  // namespace doppio::script
