#pragma once

#include "script_interface/classes/core_types.hpp"
#include "script_interface/object/object.hpp"

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace doppio::script {

/// What one alternative of the variant Potential says of itself through `describe`.
template <class Potential> struct Formula {
  struct Entry {
    Field field;  ///< without a fallback if it is required
    std::function<Value(Potential const&)> get;
    std::function<void(Potential&, double)> set = {};        ///< empty if it is derived
    std::function<double(Potential const&)> automatic = {};  ///< the meaning of "auto", if any
  };

  Class class_info;
  Potential defaults;
  std::vector<Entry> parameters = {};
  std::vector<Entry> derived = {};

  std::vector<Field> fields() const {
    std::vector<Field> all;
    all.reserve(parameters.size());
    for (Entry const& entry : parameters) all.push_back(entry.field);
    return all;
  }

  /// `potential` with those of the parameters changed whose value is not None.
  Potential with(Potential potential, std::span<Value const> values) const {
    std::vector<Entry const*> automatic;  // these depend on the others
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      Entry const& entry = parameters[index];
      if (auto const* text = values[index].as_if<std::string>()) {
        if (*text != "auto") {
          fail(ErrorKind::invalid_value, entry.field.name, " must be a number or 'auto'");
        }
        automatic.push_back(&entry);
      } else if (!values[index].is_none()) {
        Field const number{.name = entry.field.name, .help = "", .type = {ValueKind::real}};
        entry.set(potential, number.admit(values[index]).as<double>());
      }
    }
    for (Entry const* entry : automatic) {
      double const value = entry->automatic(potential);
      check_bound(entry->field.name.c_str(), value, Bound::any);
      entry->set(potential, value);
    }
    return potential;
  }
};

/// The table that the formula Kind describes itself to.
template <class Potential, class Kind> class FormulaTable {
 public:
  using Member = double Kind::*;
  using Function = double (Kind::*)() const;

  static Formula<Potential> read() {
    FormulaTable table;
    Kind::describe(table);
    return std::move(table.formula_);
  }

  void pair_potential(char const* attribute, char const* name, char const* energy) {
    formula_.class_info = {name, "pair", concat("The pair potential U = ", energy), attribute};
  }
  void bond_potential(char const* name, char const* energy) {
    formula_.class_info = {name, "bond", concat("A bond with the energy U = ", energy)};
  }
  void angle_potential(char const* name, char const* energy) {
    formula_.class_info = {name, "bond",
                           concat("An angle with the energy U = ", energy,
                                  " The vertex holds it: vertex.add_bond((angle, left, right)). "
                                  "phi is pi for a straight chain.")};
  }
  void dihedral_potential(char const* name, char const* energy) {
    formula_.class_info = {name, "bond",
                           concat("A dihedral with the energy U = ", energy,
                                  " The second of the four particles holds it: "
                                  "p2.add_bond((dihedral, p1, p3, p4)). phi is 0 for cis.")};
  }

  void required(char const* name, Member member, Bound bound, char const* help) {
    formula_.parameters.push_back(
        {.field = {.name = name, .help = help, .range = to_range(bound), .type = {ValueKind::real}},
         .get = reader(member),
         .set = [member](Potential& self, double value) { std::get<Kind>(self).*member = value; }});
  }
  void required(char const* name, int Kind::* member, Bound bound, char const* help) {
    Field field{.name = name, .help = help, .range = to_range(bound)};
    Codec<int>::declare(field);
    formula_.parameters.push_back(
        {.field = field, .get = reader(member), .set = [member](Potential& self, double value) {
           std::get<Kind>(self).*member = static_cast<int>(value);
         }});
  }
  void optional(char const* name, Member member, Bound bound, char const* help) {
    required(name, member, bound, help);
    formula_.parameters.back().field.fallback = Kind{}.*member;
  }
  void required_or_auto(char const* name, Member member, Function automatic, char const* help) {
    required(name, member, Bound::any, help);
    formula_.parameters.back().field.type = {};
    formula_.parameters.back().automatic = reader(automatic);
  }
  void derived(char const* name, Function function, char const* help) {
    formula_.derived.push_back({.field = {.name = name, .help = help, .type = {ValueKind::real}},
                                .get = reader(function)});
  }

 private:
  template <class Pointer> static auto reader(Pointer pointer) {
    return [pointer](Potential const& self) { return std::invoke(pointer, std::get<Kind>(self)); };
  }

  Formula<Potential> formula_{.class_info = {}, .defaults = Kind{}};
};

/// The formulas of all alternatives of Potential.
template <class Potential> std::vector<Formula<Potential>> formulas() {
  return []<class... Kinds>(std::variant<Kinds...> const*) {
    return std::vector<Formula<Potential>>{FormulaTable<Potential, Kinds>::read()...};
  }(static_cast<Potential const*>(nullptr));
}

}  // namespace doppio::script
