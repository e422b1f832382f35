#pragma once

#include "script_interface/classes/formula_types.hpp"
#include "script_interface/object/object.hpp"
#include "state/kept.hpp"

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace doppio::script {

/// What one alternative of a variant of potentials, shapes or fields says of itself in `describe`.
template <class Variant> struct Formula {
  struct Entry {
    Field field;  ///< without a fallback if it is required
    std::function<Value(Variant const&)> get;
    /// Empty if it is derived. The formula may then refer to what is left in the value.
    std::function<void(Variant&, Value&)> set = {};
    std::function<double(Variant const&)> automatic = {};  ///< the meaning of "auto", if any
  };

  Class class_info;
  Variant defaults;
  std::vector<Entry> parameters = {};
  std::vector<Entry> derived = {};

  std::vector<Field> fields() const {
    std::vector<Field> all;
    all.reserve(parameters.size());
    for (Entry const& entry : parameters) all.push_back(entry.field);
    return all;
  }

  /// `formula` with those of the parameters changed whose admitted value is not None.
  Kept<Variant> with(Variant formula, List values) const {
    std::vector<Entry const*> automatic;  // these depend on the others
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      Entry const& entry = parameters[index];
      if (auto const* text = values[index].as_if<std::string>();
          text != nullptr && entry.automatic) {
        if (*text != "auto") {
          fail(ErrorKind::invalid_value, entry.field.name, " must be a number or 'auto'");
        }
        automatic.push_back(&entry);
      } else if (!values[index].is_none()) {
        entry.set(formula, values[index]);
      }
    }
    for (Entry const* entry : automatic) {
      Value value = entry->automatic(formula);
      entry->set(formula, value);
    }
    return formula;
  }
};

/// The table that the formula Kind describes itself to. A member may be one of a base of Kind.
template <class Variant, class Kind> class FormulaTable {
 public:
  static Formula<Variant> read() {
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
  void shape(char const* name, char const* help) { formula_.class_info = {name, "shape", help}; }
  void field(char const* name, char const* help) { formula_.class_info = {name, "field", help}; }

  template <class T, class Owner>
  void required(char const* name, T Owner::* member, Bound bound, char const* help) {
    Field field{.name = name, .help = help, .range = to_range(bound)};
    Member<T>::declare(field);
    formula_.parameters.push_back({.field = field,
                                   .get =
                                       [member](Variant const& self) {
                                         return Member<T>::encode(std::get<Kind>(self).*member);
                                       },
                                   .set =
                                       [member, field](Variant& self, Value& value) {
                                         std::get<Kind>(self).*member =
                                             Member<T>::take(field, value);
                                       }});
  }
  template <class T, class Owner>
  void required(char const* name, T Owner::* member, char const* help) {
    required(name, member, Bound::any, help);
  }
  template <class T, class Owner>
  void optional(char const* name, T Owner::* member, Bound bound, char const* help, T fallback) {
    required(name, member, bound, help);
    formula_.parameters.back().field.fallback = Member<T>::encode(fallback);
  }
  template <class T, class Owner>
  void optional(char const* name, T Owner::* member, Bound bound, char const* help) {
    optional(name, member, bound, help, std::get<Kind>(formula_.defaults).*member);
  }
  template <class T, class Owner>
  void optional(char const* name, T Owner::* member, char const* help) {
    optional(name, member, Bound::any, help);
  }
  void required_or_auto(char const* name, double Kind::* member, double (Kind::*automatic)() const,
                        char const* help) {
    required(name, member, help);
    formula_.parameters.back().field.type = {};
    formula_.parameters.back().automatic = [automatic](Variant const& self) {
      return (std::get<Kind>(self).*automatic)();
    };
  }
  /// From a data member or a member function.
  template <class Pointer> void derived(char const* name, Pointer pointer, char const* help) {
    Field field{.name = name, .help = help};
    Codec<std::remove_cvref_t<std::invoke_result_t<Pointer, Kind const&>>>::declare(field);
    formula_.derived.push_back({.field = field, .get = [pointer](Variant const& self) {
                                  return encode(std::invoke(pointer, std::get<Kind>(self)));
                                }});
  }

 private:
  Formula<Variant> formula_{.class_info = {}, .defaults = Kind{}};
};

/// The formulas of all alternatives of a variant.
template <class Variant> std::vector<Formula<Variant>> formulas() {
  return []<class... Kinds>(std::variant<Kinds...> const*) {
    return std::vector<Formula<Variant>>{FormulaTable<Variant, Kinds>::read()...};
  }(static_cast<Variant const*>(nullptr));
}

}  // namespace doppio::script
