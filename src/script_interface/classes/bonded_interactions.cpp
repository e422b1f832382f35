#include "physics/potentials.hpp"
#include "script_interface/classes/bond_registry.hpp"
#include "script_interface/classes/formula.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"
#include "script_interface/object/class_builder.hpp"

#include <memory>

namespace doppio::script {
namespace {

class BondedInteractions final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  int add(std::shared_ptr<BondObject> const& bond) {
    int const id = system().bonds.add(table(), bond);
    take_seed(*bond);
    return id;
  }
  void set(int id, std::shared_ptr<BondObject> const& bond) {
    system().bonds.set(table(), id, bond);
    take_seed(*bond);
  }
  void remove(int id) { system().bonds.remove(table(), id); }
  void clear() { system().bonds.clear(table()); }

 private:
  void take_seed(BondObject const& bond) const {
    auto const* const thermalized = std::get_if<ThermalizedBond>(&*bond.potential);
    if (thermalized == nullptr || thermalized->seed < 0) return;
    simulation().edit_dynamics().bond_seed = system().last_thermostats.bond_seed =
        thermalized->seed;
  }

  BondTable& table() { return simulation().edit_bond_table(); }
};

void add_bond_class(Registry& registry, Formula<BondedPotential> const& formula) {
  ClassBuilder<BondObject> builder(registry, formula.class_info);
  builder.constructor(formula.fields(), [formula](Object*, List const& values, Context const&) {
    return encode(std::make_shared<BondObject>(formula.with(formula.defaults, values)));
  });
  for (auto const* entries : {&formula.parameters, &formula.derived}) {
    for (auto const& entry : *entries) {
      builder.read_only_untyped(entry.field, [get = entry.get](Object* self, auto&&...) -> Value {
        return get(*static_cast<BondObject&>(*self).potential);
      });
    }
  }
  builder.read_only({"_bond_id", "The id under which it was last registered; -1 before that."},
                    [](BondObject& self) { return self.latest_id.load(); });
}

}  // namespace

void add_bond_classes(Registry& registry) {
  using Self = BondedInteractions;
  Field const id{"bond_id", "The id of a bond."};
  Field const bond{"bond", "A bond object."};
  part_class<Self>(registry, "BondedInteractions", "The bonds that particles may hold, by id.")
      .method({"add", "Registers a bond, and returns its id.", Dispatch::replicated, {bond}},
              &Self::add)
      .method({"set", "Registers or replaces a bond.", Dispatch::replicated, {id, bond}},
              &Self::set)
      .method({"remove", "Removes a bond, if it is there.", Dispatch::replicated, {id}},
              &Self::remove)
      .method({"clear", "Removes all bonds.", Dispatch::replicated}, &Self::clear)
      .method({"get", "The bond of an id.", Dispatch::root, {id}},
              [](Self& self, int bond_id) { return self.system().bonds.at(bond_id); })
      .method({"ids", "The ids in use, in ascending order.", Dispatch::root},
              [](Self& self) { return self.system().bonds.ids(); });

  for (auto const& formula : formulas<BondedPotential>()) add_bond_class(registry, formula);
}

}  // namespace doppio::script
