#include "script_interface/object/registry.hpp"

#include "base/error.hpp"
#include "script_interface/object/spelling.hpp"

#include <utility>

namespace doppio::script {
namespace {

template <class Entries, class NameOf>
auto const& find_named(Entries const& entries, std::string_view wanted, NameOf name_of,
                       std::string_view owner, std::string_view what) {
  for (auto const& entry : entries) {
    if (name_of(entry) == wanted) return entry;
  }
  std::vector<std::string> names;
  names.reserve(entries.size());
  for (auto const& entry : entries) names.emplace_back(name_of(entry));
  fail(ErrorKind::invalid_argument, owner, " has no ", what, " '", wanted, "'",
       spelling_hint(wanted, names));
}

}  // namespace

Parameter const& Class::parameter(std::string_view wanted) const {
  auto const name_of = [](Parameter const& entry) -> std::string_view { return entry.field.name; };
  return find_named(parameters, wanted, name_of, name, "parameter");
}

Method const& Class::method(std::string_view wanted) const {
  auto const name_of = [](Method const* entry) -> std::string_view { return entry->name; };
  return *find_named(methods, wanted, name_of, name, "method");
}

Class& Registry::add(Class class_info) { return classes_.emplace_back(std::move(class_info)); }

Method& Registry::add(Class const& owner, Method method) {
  method.owner = &owner;
  method.id = static_cast<std::uint32_t>(methods_.size());
  return methods_.emplace_back(std::move(method));
}

Class const& Registry::find(std::string_view name) const {
  auto const name_of = [](Class const& entry) -> std::string_view { return entry.name; };
  return find_named(classes_, name, name_of, "Doppio", "class");
}

std::vector<std::string> Registry::names(std::string_view family) const {
  std::vector<std::string> members;
  for (Class const& entry : classes_) {
    if (entry.family == family) members.push_back(entry.name);
  }
  return members;
}

}  // namespace doppio::script
