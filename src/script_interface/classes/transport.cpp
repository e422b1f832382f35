#include "analysis/transport.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/sparse.hpp"
#include "script_interface/classes/system.hpp"
#include "script_interface/object/spelling.hpp"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace doppio::script {

/// It belongs to no System.
class FluxObject final : public Object {
 public:
  FluxObject(std::string name, Flux const& rule) : species(std::move(name)), flux(rule) {}

  std::string const species;
  Flux const flux;
};

namespace {

using FluxRef = std::shared_ptr<FluxObject>;

std::size_t slot_of(Transport const& transport, std::string const& name) {
  std::vector<std::string> known;
  for (Species const& species : transport.species) {
    if (species.name == name) return known.size();
    known.push_back(species.name);
  }
  fail(ErrorKind::invalid_value, "there is no species '", name, "'", spelling_hint(name, known));
}

std::vector<int> without_repeats(std::vector<int> types) {
  std::ranges::sort(types);
  types.erase(std::ranges::unique(types).begin(), types.end());
  return types;
}

class SpeciesList final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  static std::vector<Field> fields() {
    return {
        {"name", "By which particles and fluxes know it."},
        {"types", "Whose particles carry it.", type_range},
        {"initial", "Their concentration until it is set.", non_negative, 0},
        {"decay", "The share that is lost per time.", non_negative, 0},
        {"constant_types", "Whose particles carry it, and keep their value.", type_range, List()}};
  }

  void add(std::string const& name, std::vector<int> types, double initial, double decay,
           std::vector<int> const& constant_types) const {
    Transport transport = *state().transport;
    if (name.empty()) fail(ErrorKind::invalid_value, "a species needs a name");
    if (std::ranges::count(transport.species, name, &Species::name) > 0)
      fail(ErrorKind::invalid_value, "there is a species '", name, "' already");
    if (std::ssize(transport.species) == limits::species)
      fail(ErrorKind::invalid_value, "a System has at most ", limits::species, " species");
    if (types.empty() && constant_types.empty())
      fail(ErrorKind::invalid_value, "'types' must name at least one type");
    if (types.size() + constant_types.size() > limits::interacting_types)
      fail(ErrorKind::invalid_value, "'types' may name at most ", limits::interacting_types);

    std::vector<int> const constant = without_repeats(constant_types);
    std::erase_if(types, [&](int type) { return std::ranges::binary_search(constant, type); });
    Species species{name, without_repeats(std::move(types)), 0, initial, decay};
    species.changing = static_cast<int>(species.carriers.size());
    species.carriers.insert(species.carriers.end(), constant.begin(), constant.end());
    transport.species.push_back(std::move(species));
    simulation().set_transport(std::move(transport));
  }

  List members() const {
    List all;
    for (Species const& species : state().transport->species) {
      auto const constant = species.carriers.begin() + species.changing;
      all.emplace_back(
          Record{{"name", species.name},
                 {"types", encode(std::vector(species.carriers.begin(), constant))},
                 {"initial", species.initial},
                 {"decay", species.decay},
                 {"constant_types", encode(std::vector(constant, species.carriers.end()))}});
    }
    return all;
  }

  void restore(List const& all) const {
    using Passed =
        detail::ScriptArguments<std::string, std::vector<int>, double, double, std::vector<int>>;
    std::vector<Field> declared = fields();
    Passed::declare(declared);
    for (Value const& one : all) {
      Passed::call(&SpeciesList::add,
                   script::bind(declared, {}, admitted<Record>(one, "a species"), "species"),
                   *this);
    }
  }
};

class Fluxes final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  void add(FluxRef const& flux) const {
    std::vector<FluxRef> all = system().fluxes;
    if (std::ranges::count(all, flux) > 0)
      fail(ErrorKind::invalid_state, "this flux has been added already");
    all.push_back(flux);
    replace(std::move(all));
  }

  void remove(FluxRef const& flux) const {
    std::vector<FluxRef> all = system().fluxes;
    if (std::erase(all, flux) == 0) fail(ErrorKind::invalid_state, "this flux has not been added");
    replace(std::move(all));
  }

  void replace(std::vector<FluxRef> all) const {
    Transport transport = *state().transport;
    for (Species& species : transport.species) species.fluxes.clear();
    for (FluxRef const& one : all) {
      Species& species = transport.species[slot_of(transport, one->species)];
      for (int const type : {one->flux.from, one->flux.to}) {
        if (species.rule().carrier(type) != Carrier::none) continue;
        fail(ErrorKind::invalid_value, "the type ", type, " does not carry '", species.name, "'");
      }
      species.fluxes.push_back(one->flux);
    }
    simulation().set_transport(std::move(transport));
    system().fluxes = std::move(all);
  }

  void set_substeps(int substeps) const {
    Transport transport = *state().transport;
    transport.substeps = substeps;
    simulation().set_transport(std::move(transport));
  }
};

template <FluxKind kind, class... Target>
FluxRef make_flux(std::string const& species, std::array<int, 2> types, double k, double cutoff,
                  Target... target) {
  return std::make_shared<FluxObject>(species,
                                      Flux{kind, types[0], types[1], k, cutoff, target...});
}

template <FluxKind kind> void add_kind(Registry& registry, char const* name, char const* help) {
  Field const species{"species", "Its name."};
  Field const types{"types", "Those of the particles a and b.", type_range};
  Field const k{"k", "The rate constant.", non_negative};
  Field const cutoff{"cutoff", "The distance at which w = (1 - r / cutoff)^2 ends.", positive};
  Field const target{"target", "The concentration at which the flux stops.", non_negative};
  ClassBuilder<FluxObject> builder(registry, {name, "flux", help});
  builder.read_only(species, [](FluxObject& self) { return self.species; })
      .read_only(types, [](FluxObject& self) { return std::array{self.flux.from, self.flux.to}; })
      .read_only(k, [](FluxObject& self) { return self.flux.k; })
      .read_only(cutoff, [](FluxObject& self) { return self.flux.cutoff; });
  if constexpr (kind == FluxKind::fick) {
    FluxRef (*const make)(std::string const&, std::array<int, 2>, double, double) =
        &make_flux<kind>;
    builder.factory({species, types, k, cutoff}, make);
  } else {
    FluxRef (*const make)(std::string const&, std::array<int, 2>, double, double, double) =
        &make_flux<kind, double>;
    builder.factory({species, types, k, cutoff, target}, make)
        .read_only(target, [](FluxObject& self) { return self.flux.target; });
  }
}

}  // namespace

void add_transport_classes(Registry& registry) {
  add_kind<FluxKind::fick>(registry, "Fick", "Diffusion: k w (S_a - S_b) goes from a to b.");
  add_kind<FluxKind::secretion>(registry, "Secretion",
                                "w max(0, k (S_a - target)) goes from a to b.");
  add_kind<FluxKind::uptake>(registry, "Uptake",
                             "w max(0, k (target - S_b) S_a) goes from a to b.");

  part_class<SpeciesList>(registry, "Species", "The concentrations that particles carry.")
      .method({"add", "Adds a species.", Dispatch::replicated, SpeciesList::fields()},
              &SpeciesList::add)
      .method({"members", "For each the arguments of `add`.", Dispatch::root},
              &SpeciesList::members)
      .state([](SpeciesList& self) { return list_or_none(self.members()); }, &SpeciesList::restore);

  using Self = Fluxes;
  std::vector<Field> const one{{"flux", "A Fick, a Secretion or an Uptake."}};
  auto builder = part_class<Self>(registry, "Fluxes", "How particles exchange their species.");
  add_operator_method(
      builder, "operator",
      "The N x N matrix L of dS/dt = L S under the Fick fluxes of a species, by ascending id.",
      {{.name = "name", .help = "Of the species.", .type = {ValueKind::text}}},
      [](Self& self, List const& arguments) {
        Transport const& transport = *self.state().transport;
        Species const& species =
            transport.species[slot_of(transport, arguments[0].as<std::string>())];
        return fick_matrix(species, self.system().current().settled_state(),
                           self.simulation().ranks());
      });
  builder
      .parameter(
          {"substeps",
           "Euler steps at fixed positions in each time step.",
           {1, limits::flux_substeps}},
          [](Self& self) { return self.state().transport->substeps; }, &Self::set_substeps)
      .method({"add", "Adds a flux.", Dispatch::replicated, one}, &Self::add)
      .method({"remove", "Removes a flux.", Dispatch::replicated, one}, &Self::remove)
      .method({"clear", "Removes all fluxes.", Dispatch::replicated},
              [](Self& self) { self.replace({}); })
      .method({"members", "The fluxes, in the order in which they were added.", Dispatch::root},
              [](Self& self) { return list_of_objects(self.system().fluxes); })
      .state([](Self& self) { return list_or_none(list_of_objects(self.system().fluxes)); },
             [](Self& self, List const& members) {
               for (Value const& member : members) self.add(admitted<FluxRef>(member, "a flux"));
             });
}

}  // namespace doppio::script
