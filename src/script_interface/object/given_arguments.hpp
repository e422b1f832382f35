#pragma once

#include "script_interface/object/class_builder.hpp"
#include "script_interface/object/layout.hpp"

#include <set>

namespace doppio::script {

/// A field for values of the type T.
template <class T>
Field field_of(std::string name, std::string help, Range range = {},
               std::optional<Value> fallback = {}) {
  Field field{std::move(name), std::move(help), range, std::move(fallback)};
  Codec<T>::declare(field);
  return field;
}

/// Begins the table of a class whose objects come from `make(Record)`, and keep that as their
/// member `arguments`. Each is a read-only parameter, apart from those that the caller will
/// `declare`.
template <class T, class Make>
ClassBuilder<T> class_with_arguments(Registry& registry, Class class_info,
                                     std::vector<Field> const& fields, Make const& make,
                                     std::set<std::string> const& declare = {}) {
  ClassBuilder<T> builder(registry, std::move(class_info));
  builder.constructor(fields, [fields, make](Object*, List const& values, Context const&) {
    Record given;
    for (Value const& value : values) given.emplace_back(fields[given.size()].name, owned(value));
    return encode(std::shared_ptr<T>(make(std::move(given))));
  });
  for (Field const& field : fields) {
    if (declare.contains(field.name)) continue;
    builder.read_only_untyped(field, [name = field.name](Object* self, auto&&...) {
      return entry_of(static_cast<T&>(*self).arguments, name);
    });
  }
  return builder;
}

}  // namespace doppio::script
