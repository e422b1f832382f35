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

  /// For each kind in use a table: the pairs of types, and a list for each parameter.
  Record saved() const {
    Record tables;
    for (PairFormula const& formula : formulas<PairPotential>()) {
      std::vector<int> types;
      std::vector<List> columns(formula.parameters.size());
      for (auto const& [pair, potentials] : state().pair_table->entries()) {
        auto const found =
            std::ranges::find(potentials, formula.defaults.index(), &Kept<PairPotential>::index);
        if (found == potentials.end()) continue;
        types.insert(types.end(), {pair.first, pair.second});
        for (std::size_t k = 0; k < columns.size(); ++k) {
          columns[k].push_back(formula.parameters[k].get(**found));
        }
      }
      if (types.empty()) continue;
      Record table{{"types", Array::copy_of<std::int64_t>(types, {types.size() / 2, 2})}};
      for (std::size_t k = 0; k < columns.size(); ++k) {
        table.emplace_back(formula.parameters[k].field.name, std::move(columns[k]));
      }
      tables.emplace_back(formula.class_info.attribute, std::move(table));
    }
    return tables;
  }

  void restore(Record const& tables) const {
    for (PairFormula const& formula : formulas<PairPotential>()) {
      std::string const& name = formula.class_info.attribute;
      if (find(tables, name) != nullptr) restore_table(formula, take<Record>(tables, name));
    }
  }

 private:
  void restore_table(PairFormula const& formula, Record table) const {
    Array const types = to_array(entry_of(table, "types"), Dtype::integer, "types");
    type_range.check(types, "types");
    std::erase_if(table, [](auto const& entry) { return entry.first == "types"; });
    std::vector<Field> const fields = formula.fields();
    for (std::size_t row = 0; row < types.size() / 2; ++row) {
      Keywords given;
      for (auto const& [name, column] : table) given.emplace_back(name, column.as<List>().at(row));
      auto const pair = types.elements<std::int64_t>().subspan(2 * row, 2);
      simulation().set_pair_potential(
          static_cast<int>(pair[0]), static_cast<int>(pair[1]),
          formula.with(formula.defaults,
                       script::bind(fields, {}, std::move(given), formula.class_info.name)));
    }
  }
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
  add_owner(builder);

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
              })
      .state(&Self::saved, &Self::restore);

  for (PairFormula& formula : formulas<PairPotential>()) {
    add_pair_class(registry, std::make_shared<PairFormula const>(std::move(formula)));
  }
}

}  // namespace doppio::script
