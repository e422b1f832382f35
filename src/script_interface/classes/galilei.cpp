// The controls of the motion of the system as a whole.

#include "analysis/centre_of_mass.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"

#include <algorithm>
#include <vector>

namespace doppio::script {
namespace {

class GalileiTransform final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  CentreOfMass centre() const { return centre_of_mass(state(), simulation().ranks()); }

  void zero(Column<double> always, Column<double> if_asked, bool is_asked) const {
    simulation().edit_particles().zero(always);
    if (is_asked) simulation().edit_particles().zero(if_asked);
  }
};

class ComFixed final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  List types() const {
    auto const& types = state().dynamics->fixed_centres;
    return List(types.begin(), types.end());
  }

  void set_types(std::vector<int> types) const {
    std::ranges::sort(types);
    types.erase(std::ranges::unique(types).begin(), types.end());
    simulation().edit_dynamics().fixed_centres = std::move(types);
  }
};

}  // namespace

void add_galilei_classes(Registry& registry) {
  using Self = GalileiTransform;
  part_class<Self>(registry, "GalileiTransform", "Stops particles, or their centre of mass.")
      .method(
          {"kill_particle_motion",
           "Sets all velocities to zero.",
           Dispatch::replicated,
           {{"rotation", "The angular ones too.", {}, false}}},
          [](Self& self, bool rotation) { self.zero(column::velocity, column::spin, rotation); })
      .method({"kill_particle_forces",
               "Sets all forces to zero.",
               Dispatch::replicated,
               {{"torque", "The torques too.", {}, false}}},
              [](Self& self, bool torque) { self.zero(column::force, column::torque, torque); })
      .method({"system_CMS", "The centre of mass of all but the virtual sites, unfolded.",
               Dispatch::collective},
              [](Self& self) { return self.centre().position; })
      .method({"system_CMS_velocity", "Its velocity.", Dispatch::collective},
              [](Self& self) { return self.centre().velocity; })
      .method({"galilei_transform", "Subtracts that velocity from every particle.",
               Dispatch::collective},
              [](Self& self) {
                self.simulation().edit_particles().add_to_velocities(-self.centre().velocity);
              });

  part_class<ComFixed>(registry, "ComFixed", "Takes the net force off the particles of some types.")
      .parameter({"types", "Each is treated by itself. Velocities stay as they are.", type_range},
                 &ComFixed::types, &ComFixed::set_types);
}

}  // namespace doppio::script
