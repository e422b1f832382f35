#include "physics/potentials.hpp"
#include "script_interface/classes/formula.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"
#include "script_interface/object/class_builder.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <utility>

namespace doppio::script {
namespace {

using PairFormula = Formula<PairPotential>;

class NonBondedInteractions final : public SystemPart {
 public:
  using SystemPart::SystemPart;
};

/// One kind of potential between two types, whether it is set or not.
class PairInteraction final : public SystemPart {
 public:
  PairInteraction(std::shared_ptr<NonBondedInteractions> const& owner, int type_a, int type_b)
      : SystemPart(owner->shared_system()), type_a_(type_a), type_b_(type_b) {}

  /// Null if it is not set.
  PairPotential const* find(PairFormula const& formula) {
    auto const all = state().pair_table->between(type_a_, type_b_);
    auto const found =
        std::ranges::find(all, formula.defaults.index(), &Kept<PairPotential>::index);
    return found == all.end() ? nullptr : &**found;
  }

  /// A complete set of values starts from the defaults, as in ESPResSo 4.3. An incomplete one
  /// changes the potential that is there, as in 4.2.
  void set(PairFormula const& formula, List values) {
    PairPotential const* start = &formula.defaults;
    for (std::size_t index = 0; index < values.size(); ++index) {
      Field const& field = formula.parameters[index].field;
      if (!values[index].is_none() || field.fallback) continue;
      start = find(formula);
      if (start == nullptr) {
        fail(ErrorKind::invalid_argument, "set_params() needs the argument '", field.name, "'");
      }
    }
    for (std::size_t index = 0; start == &formula.defaults && index < values.size(); ++index) {
      if (values[index].is_none())
        values[index] = formula.parameters[index].field.fallback.value_or(Value());
    }
    simulation().set_pair_potential(type_a_, type_b_, formula.with(*start, values));
    system().note_type(std::max(type_a_, type_b_));
  }

  void unset(PairFormula const& formula) {
    simulation().unset_pair_potential(type_a_, type_b_, formula.defaults.index());
  }

 private:
  int type_a_;
  int type_b_;
};

PairInteraction& pair_of(Object* self) { return static_cast<PairInteraction&>(*self); }

void add_pair_class(Registry& registry, std::shared_ptr<PairFormula const> const& formula) {
  ClassBuilder<PairInteraction> builder(registry, formula->class_info);
  builder.constructor<std::shared_ptr<NonBondedInteractions>, int, int>(
      {{"interactions", "The non_bonded_inter of a System."},
       {"type_a", "One particle type.", type_range},
       {"type_b", "The other.", type_range}});

  for (auto const& entry : formula->parameters) {
    builder.read_only_untyped(entry.field, [formula, &entry](Object* self, auto&&...) -> Value {
      PairPotential const* const potential = pair_of(self).find(*formula);
      return entry.get(potential == nullptr ? formula->defaults : *potential);
    });
  }
  for (auto const& entry : formula->derived) {
    builder.read_only_untyped(entry.field, [formula, &entry](Object* self, auto&&...) -> Value {
      PairPotential const* const potential = pair_of(self).find(*formula);
      return potential == nullptr ? Value(-1.0) : entry.get(*potential);
    });
  }

  builder.method({.name = "set_params",
                  .help = "Sets the potential. A later call that leaves out a required parameter "
                          "changes only those that it names.",
                  .dispatch = Dispatch::replicated,
                  .arguments = optional_fields(formula->fields(), " Required at first."),
                  .run = [formula](Object* self, List const& values, Context const&) {
                    pair_of(self).set(*formula, values);
                    return Value();
                  }});
  builder.method({.name = "deactivate",
                  .help = "Unsets the potential.",
                  .dispatch = Dispatch::replicated,
                  .run = [formula](Object* self, auto&&...) {
                    pair_of(self).unset(*formula);
                    return Value();
                  }});
}

}  // namespace

void add_pair_classes(Registry& registry) {
  using Self = NonBondedInteractions;
  part_class<Self>(registry, "NonBondedInteractions", "The pair potentials, by pair of types.")
      .method({"reset", "Unsets all pair potentials.", Dispatch::replicated},
              [](Self& self) { self.simulation().clear_pair_potentials(); })
      .method({"ordered",
               "Checks a pair of types, and puts the lower first.",
               Dispatch::root,
               {{"types", "Two particle types.", type_range}}},
              [](Self&, std::array<int, 2> types) {
                std::ranges::sort(types);
                return types;
              });

  for (PairFormula& formula : formulas<PairPotential>()) {
    add_pair_class(registry, std::make_shared<PairFormula const>(std::move(formula)));
  }
}

}  // namespace doppio::script
