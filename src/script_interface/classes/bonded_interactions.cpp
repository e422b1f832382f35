#include "physics/potentials.hpp"
#include "script_interface/classes/bond_registry.hpp"
#include "script_interface/classes/choices.hpp"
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
    int const id = system().bonds.next_id();
    set(id, bond);
    return id;
  }
  void set(int id, std::shared_ptr<BondObject> const& bond) {
    system().bonds.check(id, *bond);
    system().bonds.set(table(), id, bond);
    take_seed(*bond);
  }
  void remove(int id) { system().bonds.remove(table(), id); }
  void clear() { system().bonds.clear(table()); }

  Record saved() const {
    BondRegistry const& registry = system().bonds;
    List bonds;
    for (int const id : registry.ids()) bonds.push_back(encode(registry.at(id)));
    return {{"ids", encode(registry.ids())}, {"bonds", bonds}, {"next_id", registry.next_id()}};
  }

  void restore(Record const& saved) {
    auto const ids = take<std::vector<int>>(saved, "ids");
    auto const bonds = take<List>(saved, "bonds");
    for (std::size_t k = 0; k < ids.size(); ++k) {
      set(ids[k], admitted<std::shared_ptr<BondObject>>(bonds.at(k), "a bond"));
    }
    system().bonds.skip_to(take<int>(saved, "next_id"));
  }

 private:
  void take_seed(BondObject const& bond) const {
    auto const* const thermalized = std::get_if<ThermalizedBond>(&*bond.potential);
    if (thermalized == nullptr || thermalized->seed < 0) return;
    simulation().edit_dynamics().bond_seed = system().last_thermostats.bond_seed =
        thermalized->seed;
  }

  BondTable& table() { return simulation().edit_bond_table(); }
};

void add_bond_id(ClassBuilder<BondObject>& builder) {
  builder.read_only({"_bond_id", "The id under which it was last registered; -1 before that."},
                    [](BondObject& self) { return self.latest_id.load(); });
}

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
  add_bond_id(builder);
}

constexpr Choices<int, 4> term_kinds{
    "kind", {{{"bond", 1}, {"angle", 2}, {"dihedral", 3}, {"improper", 3}}}};

void add_placeholder(Registry& registry) {
  using Placeholder = BondObject::Placeholder;
  Field const kind{.name = "kind",
                   .help = "'bond', 'angle', 'dihedral' or 'improper'.",
                   .type = {ValueKind::text}};
  Field const name{.name = "name", .help = "Of the type in the file.", .type = {ValueKind::text}};
  ClassBuilder<BondObject> builder(
      registry, {"Placeholder", "",
                 "A type of bond, angle or dihedral from a file. Before a run, replace it in "
                 "bonded_inter with any potential for as many particles."});
  builder
      .constructor(
          {kind, name},
          [](Object*, List const& values, Context const&) {
            Placeholder const given{values[0].as<std::string>(), values[1].as<std::string>()};
            std::array<BondedPotential, 3> const by_partners{VirtualBond(), AngleCosine(),
                                                             Dihedral()};
            auto made =
                std::make_shared<BondObject>(by_partners.at(term_kinds.parse(given.kind) - 1));
            made->placeholder = given;
            return encode(made);
          })
      .read_only(kind,
                 [](BondObject& self) { return self.placeholder.value_or(Placeholder()).kind; })
      .read_only(name,
                 [](BondObject& self) { return self.placeholder.value_or(Placeholder()).name; });
  add_bond_id(builder);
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
              [](Self& self) { return self.system().bonds.ids(); })
      .state(&Self::saved, &Self::restore);
  add_placeholder(registry);

  for (auto const& formula : formulas<BondedPotential>()) add_bond_class(registry, formula);
}

}  // namespace doppio::script
