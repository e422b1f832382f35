#include "analysis/body_terms.hpp"
#include "script_interface/classes/formula.hpp"
#include "script_interface/classes/live_objects.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"

#include <algorithm>
#include <memory>
#include <mutex>

namespace doppio::script {
namespace {

using Constraint = std::shared_ptr<ConstraintObject>;

void check_covers(ExternalField const& field, Vec3d const& edges) {
  std::visit(
      [&](auto const& formula) {
        if constexpr (requires { formula.covers(edges); }) {
          if (!formula.covers(edges))
            fail(ErrorKind::invalid_state, "the grid of the field does not cover the box");
        }
      },
      field);
}

class ConstraintContainer final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  void add(Constraint const& constraint) const {
    if (std::ranges::count(system().live.constraints(), constraint) > 0) {
      fail(ErrorKind::invalid_state, "this constraint has been added already");
    }
    std::scoped_lock const lock(LiveObject::shared_mutex());
    if (auto const& field = constraint->field) check_covers(**field, state().box->edges);
    system().live.edit_constraints().push_back(constraint);
    constraint->system = shared_system();
  }

  void remove(Constraint const& constraint) const {
    if (std::ranges::count(system().live.constraints(), constraint) == 0) {
      fail(ErrorKind::invalid_state, "this constraint has not been added");
    }
    std::erase(system().live.edit_constraints(), constraint);
  }

  Load load_on(Constraint const& constraint) const {
    Simulation const& current = system().current();
    return current.load_on(system().live.surface_of(*constraint));
  }

  double min_dist(Constraint const& constraint) const {
    State const& settled = system().current().settled_state();
    return distance_from_surface(settled, simulation().ranks(),
                                 system().live.surface_of(*constraint));
  }
};

void add_container(Registry& registry) {
  using Self = ConstraintContainer;
  std::vector<Field> const one{{"constraint", "A ShapeBasedConstraint or a field."}};
  part_class<Self>(registry, "Constraints",
                   "The walls and fields of a System. While there are any, its box cannot change.")
      .method({"add", "Adds a constraint.", Dispatch::replicated, one}, &Self::add)
      .method({"remove", "Removes a constraint.", Dispatch::replicated, one}, &Self::remove)
      .method({"clear", "Removes all constraints.", Dispatch::replicated},
              [](Self& self) { self.system().live.edit_constraints().clear(); })
      .method(
          {"members", "The constraints, in the order in which they were added.", Dispatch::root},
          [](Self& self) { return list_of_objects(self.system().live.constraints()); })
      .method(
          {"total_force", "On a shape, in the last force evaluation.", Dispatch::collective, one},
          [](Self& self, Constraint const& constraint) { return self.load_on(constraint).force; })
      .method({"total_normal_force", "The same along its normal; positive if it repels.",
               Dispatch::collective, one},
              [](Self& self, Constraint const& constraint) {
                return self.load_on(constraint).normal_force;
              })
      .method({"min_dist", "From a shape to the nearest particle that interacts with it.",
               Dispatch::collective, one},
              &Self::min_dist)
      .state([](Self& self) { return list_of_objects(self.system().live.constraints()); },
             [](Self& self, List const& members) {
               for (Value const& member : members) {
                 self.add(admitted<Constraint>(member, "a constraint"));
               }
             });
}

template <auto member> auto surface_parameter(ConstraintObject& self) {
  return self.surface.*member;
}

template <auto member, class T> void set_surface_parameter(ConstraintObject& self, T value) {
  self.surface.*member = value;
  self.note_edit();
}

void add_surface(Registry& registry) {
  using Self = ConstraintObject;
  using Shape = std::shared_ptr<ShapeObject>;
  Field const shape{"shape", "Where it is."};
  Field const type{"particle_type", "Its nearest point acts like a particle of this type.",
                   type_range, 0};
  Field const penetrable{
      "penetrable", "Whether particles may be at a distance of zero or less.", {}, false};
  Field const only_positive{"only_positive", "Whether such particles feel nothing.", {}, false};
  Field const velocity{"particle_velocity", "That DPD sees.", {}, List{0, 0, 0}};

  auto const make = [](Shape shape, int type, bool penetrable, bool only_positive,
                       Vec3d const& velocity) {
    auto made = std::make_shared<Self>();
    made->shape = std::move(shape);
    made->surface = {.type = type,
                     .penetrable = penetrable,
                     .only_positive = only_positive,
                     .velocity = velocity};
    return made;
  };
  ClassBuilder<Self>(registry, {"ShapeBasedConstraint", "",
                                "A shape that acts on particles through the pair potentials."})
      .factory({shape, type, penetrable, only_positive, velocity}, +make)
      .parameter(
          shape, [](Self& self) { return self.shape; },
          [](Self& self, Shape given) {
            self.shape = std::move(given);
            self.note_edit();
          })
      .parameter(type, &surface_parameter<&Surface::type>,
                 &set_surface_parameter<&Surface::type, int>)
      .parameter(penetrable, &surface_parameter<&Surface::penetrable>,
                 &set_surface_parameter<&Surface::penetrable, bool>)
      .parameter(only_positive, &surface_parameter<&Surface::only_positive>,
                 &set_surface_parameter<&Surface::only_positive, bool>)
      .parameter(velocity, &surface_parameter<&Surface::velocity>,
                 &set_surface_parameter<&Surface::velocity, Vec3d>)
      .read_only({"_system", "The System that it was last added to, while that lives."},
                 [](Self& self) {
                   auto system = self.system.lock();
                   return system ? encode(std::move(system)) : Value();
                 });
}

void add_field(Registry& registry, Formula<ExternalField> const& formula) {
  ClassBuilder<ConstraintObject> builder(registry, formula.class_info);
  builder.constructor(formula.fields(), [formula](Object*, List const& values, Context const&) {
    auto made = std::make_shared<ConstraintObject>();
    made->field = formula.with(formula.defaults, values);
    return encode(made);
  });
  for (auto const* entries : {&formula.parameters, &formula.derived}) {
    for (auto const& entry : *entries) {
      builder.read_only_untyped(entry.field, [get = entry.get](Object* self, auto&&...) {
        auto const& field = static_cast<ConstraintObject&>(*self).field;
        return field ? get(**field) : Value();
      });
    }
  }
}

}  // namespace

void add_constraint_classes(Registry& registry) {
  add_container(registry);
  add_surface(registry);
  for (auto const& formula : formulas<ExternalField>()) add_field(registry, formula);
}

}  // namespace doppio::script
