#include "script_interface/classes/system.hpp"

#include "base/error.hpp"
#include "script_interface/classes/choices.hpp"
#include "script_interface/classes/registry.hpp"

#include <string>
#include <vector>

namespace doppio::script {
namespace {

constexpr Choices<Acceleration, 3> accelerations{"acceleration",
                                                 {{{"none", Acceleration::none},
                                                   {"cpu-simd", Acceleration::cpu_simd},
                                                   {"gpu-cuda", Acceleration::gpu_cuda}}}};
constexpr Choices<MathMode, 3> math_modes{
    "math_mode",
    {{{"default", MathMode::automatic}, {"fp64", MathMode::fp64}, {"mixed", MathMode::mixed}}}};

constexpr int all_axes = 3;
constexpr Choices<int, 4> directions{"dir", {{{"x", 0}, {"y", 1}, {"z", 2}, {"xyz", all_axes}}}};

double checked_min_global_cut(double range) {
  if (range < 0 && range != -1) {
    fail(ErrorKind::invalid_value, "min_global_cut must be >= 0 or -1, not ", range);
  }
  return range;
}

void rescale(System& self, double edge, Value const& direction) {
  Field const axis_number{.name = "dir", .help = "", .range = {0, 2}, .type = {ValueKind::integer}};
  int const axis = direction.kind() == ValueKind::text
                       ? directions.parse(direction.as<std::string>())
                       : decode<int>(axis_number.admit(direction));
  Vec3d edges{edge, edge, edge};
  if (axis != all_axes) {
    edges = self.state().box->edges;
    edges[axis] = edge;
  }
  self.simulation.rescale_box(edges);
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
            self.simulation.set_box({edges, self.state().box->periodic});
          },
          Dispatch::collective)
      .parameter(
          periodicity, [](System& self) { return self.state().box->periodic; },
          [](System& self, Vec3<bool> const& periodic) {
            self.simulation.set_box({self.state().box->edges, periodic});
          },
          Dispatch::collective)
      .method({"volume", "The volume of the box.", Dispatch::root},
              [](System& self) { return self.state().box->volume(); })
      .method({"distance_vec",
               "The shortest vector from one point to an image of another.",
               Dispatch::root,
               {{"p1", "Where it starts."}, {"p2", "Where it ends."}}},
              [](System& self, Vec3d const& from, Vec3d const& to) {
                return self.state().box->minimum_image(to - from);
              })
      .method({"change_volume_and_rescale_particles",
               "Sets edges of the box, and scales the positions with them.",
               Dispatch::collective,
               {{"d_new", "The new edge.", positive},
                {"dir", "'x', 'y' or 'z' (or 0, 1, 2), or 'xyz' for all three.", {}, "xyz"}}},
              &rescale);
}

void add_engine(ClassBuilder<System>& builder) {
  builder
      .parameter(
          {"acceleration", "The engine: 'none' (scalar), 'cpu-simd' or 'gpu-cuda'."},
          [](System& self) { return accelerations.name_of(self.simulation.acceleration()); },
          [](System& self, std::string const& name) {
            self.simulation.set_engine(accelerations.parse(name), self.simulation.math_mode());
          },
          Dispatch::collective)
      .parameter(
          {"math_mode",
           "The arithmetic of pair forces: 'fp64', 'mixed', or 'default' for double on the host "
           "and mixed on a GPU."},
          [](System& self) { return math_modes.name_of(self.simulation.math_mode()); },
          [](System& self, std::string const& name) {
            self.simulation.set_engine(self.simulation.acceleration(), math_modes.parse(name));
          },
          Dispatch::collective);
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

}  // namespace

System::System(Context const& context, Vec3d const& box_l, Vec3<bool> const& periodicity,
               double min_global_cut, double time, std::optional<double> time_step,
               double force_cap, int max_oif_objects)
    : simulation(context.communicator, {box_l, periodicity}),
      min_global_cut(checked_min_global_cut(min_global_cut)),
      max_oif_objects(max_oif_objects) {
  simulation.set_time(time);
  simulation.set_force_cap(force_cap);
  if (time_step) simulation.set_time_step(*time_step);
}

void add_system_classes(Registry& registry) {
  ClassBuilder<System> builder(registry,
                               {"System", "", "A box, its particles, and all that acts on them."});
  builder.constructor<Vec3d, Vec3<bool>, double, double, std::optional<double>, double, int>(
      {box_l,
       periodicity,
       min_global_cut,
       {"time", "The time at the start.", {}, 0},
       {"time_step", "The length of a step.", positive},
       {"force_cap", "If positive, the largest force on a particle.", {}, 0},
       max_oif_objects});
  add_box(builder);
  add_clock_parameters(builder);
  add_range_parameters(builder);
  add_engine(builder);
  add_type_counts(builder);
  builder
      .parameter(
          min_global_cut, [](System& self) { return self.min_global_cut; },
          [](System& self, double range) { self.min_global_cut = checked_min_global_cut(range); })
      .parameter(
          max_oif_objects, [](System& self) { return self.max_oif_objects; },
          [](System& self, int count) { self.max_oif_objects = count; });
}

}  // namespace doppio::script
