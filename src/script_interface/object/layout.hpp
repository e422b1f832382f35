#pragma once

// Structs as Records.

#include "script_interface/object/codec.hpp"

#include <string_view>

namespace doppio::script {

/// Checks and decodes a value that no field has admitted.
template <class T> T admitted(Value const& value, std::string_view name, Range const& range = {}) {
  Field field{std::string(name), "", range};
  Codec<T>::declare(field);
  return decode<T>(field.admit(value));
}

template <class T> T take(Record const& record, std::string_view name) {
  return admitted<T>(entry_of(record, name), name);
}

/// Specialise it with `static void members(auto& self, auto visit)`, which calls
/// `visit(name, self.member)` for each. The names are part of the format of checkpoints.
template <class T> struct Layout;

template <class T>
  requires requires { sizeof(Layout<T>); }
struct Codec<T> {
  static void declare(Field& field) { field.type.kind = ValueKind::record; }

  /// A member that is missing keeps its default, so that a struct may gain members.
  static T decode(Value const& value) {
    T made{};
    Layout<T>::members(made, [&]<class Member>(char const* name, Member& member) {
      Value const* const given = find(value.as<Record>(), name);
      if (given != nullptr) member = admitted<Member>(*given, name);
    });
    return made;
  }

  static Value encode(T const& self) {
    Record record;
    Layout<T>::members(self, [&](char const* name, auto const& member) {
      record.emplace_back(name, script::encode(member));
    });
    return record;
  }
};

}  // namespace doppio::script
