#include "script_interface/classes/properties.hpp"

#include "script_interface/classes/registry.hpp"
#include "script_interface/object/spelling.hpp"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

namespace doppio::script {
namespace {

constexpr std::string_view parameter_prefix = "parameters.";

std::vector<Property> all_properties(System const& system) {
  std::vector<Property> all = system.parameters;
  std::vector<Species> const& species = system.state().transport->species;
  for (std::size_t slot = 0; slot < species.size(); ++slot) {
    all.push_back({.name = "species." + species[slot].name,
                   .column = column::species(slot).id,
                   .initial = species[slot].initial,
                   .carriers = species[slot].carriers});
  }
  for (ColumnId id = 0; id < column_table.size(); ++id) {
    if (column_table[id].access <= Access::read_only) all.push_back({column_table[id].name, id});
  }
  all.push_back({.name = "pos_folded", .column = column::position.id, .is_folded = true});
  return all;
}

Property declared(ParticleList const& list, std::string const& name) {
  Property property = property_named(list.system(), name);
  if (!property.is_declared())
    fail(ErrorKind::invalid_value, "'", name, "' is neither a species nor a parameter");
  return property;
}

Value read_declared(ParticleList& self, std::string const& name, ParticleIds const& ids) {
  Property const property = declared(self, name);
  Communicator const& ranks = self.simulation().ranks();
  ranks.fail_together([&] {
    if (ranks.is_root()) self.directory().require(ids.span());
  });
  Array rows(Dtype::real, ids.shape(1));
  self.simulation().read_particles().read(property, ids.span(), rows.writable<double>());
  return unwrap_scalar(std::move(rows));
}

void write_declared(ParticleList& self, std::string const& name, ParticleIds const& ids,
                    Value const& given) {
  Property const property = declared(self, name);
  Array const numbers = to_array(given, Dtype::real, name);
  if (!numbers.shape().empty() && numbers.shape() != ids.shape(1)) {
    fail(ErrorKind::invalid_argument, name, " must be a number",
         ids.is_single() ? "" : " or have the shape " + to_text(ids.shape(1)));
  }
  ColumnValues const values{property.column, numbers.elements<double>()};
  ParticleEditor editor = self.simulation().edit_particles();
  self.simulation().ranks().fail_together([&] { editor.check(ids.span(), property, values); });
  editor.write(ids.span(), property, values);
}

class ParticleParameters final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  void add(std::string const& name, double initial) const {
    constexpr std::string_view letters =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    if (name.empty() || name.find_first_not_of(letters) != std::string::npos ||
        (name.front() >= '0' && name.front() <= '9')) {
      fail(ErrorKind::invalid_value, "the name '", name,
           "' must begin with a letter, and have only letters, digits and _");
    }
    if (name == "q" || find(defaults(), name) != nullptr)
      fail(ErrorKind::invalid_value, "the particles have '", name, "' already");
    std::vector<Property>& all = system().parameters;
    if (std::ssize(all) == limits::particle_parameters)
      fail(ErrorKind::invalid_value, "particles have at most ", limits::particle_parameters,
           " parameters");
    all.push_back({.name = concat(parameter_prefix, name),
                   .column = column::parameter(all.size()).id,
                   .initial = initial});
  }

  Record defaults() const {
    Record all;
    for (Property const& one : system().parameters)
      all.emplace_back(one.name.substr(parameter_prefix.size()), one.initial);
    return all;
  }
};

}  // namespace

Property property_named(System const& system, std::string const& name) {
  std::vector<std::string> known;
  for (Property& property : all_properties(system)) {
    if (property.name == name) return std::move(property);
    known.push_back(std::move(property.name));
  }
  fail(ErrorKind::invalid_value, "the particles have no '", name, "'", spelling_hint(name, known));
}

void add_declared_access(ClassBuilder<ParticleList>& builder) {
  Field const name{"name", "'species.NAME' or 'parameters.NAME'."};
  Field const ids{"id", "A particle id, or a list of them."};
  builder
      .method({"get_declared",
               "The values of a species or a parameter.",
               Dispatch::collective,
               {name, ids}},
              &read_declared)
      .method({"set_declared",
               "Sets those.",
               Dispatch::collective,
               {name, ids, {"values", "One for all, or one each."}}},
              &write_declared);
}

void add_parameter_classes(Registry& registry) {
  using Self = ParticleParameters;
  part_class<Self>(registry, "ParticleParameters",
                   "Numbers that each particle has for pair formulas.")
      .method(
          {"add",
           "Declares one. A formula then has it as NAME1 and NAME2.",
           Dispatch::replicated,
           {{"name", "Letters, digits and _."},
            {"default", "The value of walls, and of particles that are not given one.", {}, 0}}},
          &Self::add)
      .method({"defaults", "By name, in the order in which they were declared.", Dispatch::root},
              &Self::defaults)
      .state(
          [](Self& self) {
            return self.system().parameters.empty() ? Value() : Value(self.defaults());
          },
          [](Self& self, Record const& all) {
            for (auto const& [name, initial] : all) self.add(name, admitted<double>(initial, name));
          });
}

}  // namespace doppio::script
