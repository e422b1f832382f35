#include "script_interface/checkpoint/description.hpp"

#include "script_interface/classes/registry.hpp"
#include "script_interface/object/layout.hpp"

#include <algorithm>

namespace doppio::script {
namespace {

Parameter const* saved_parameter(Class const& table, std::string_view name) {
  auto const found = std::ranges::find_if(table.parameters, [&](Parameter const& parameter) {
    return parameter.is_saved && parameter.field.name == name;
  });
  return found == table.parameters.end() ? nullptr : &*found;
}

ObjectRef make_part(Dispatcher& dispatcher, ObjectRef const& system, std::string const& name) {
  return dispatcher.call(*script_classes().find(name).constructor, nullptr, {system})
      .as<ObjectRef>();
}

bool is_setting(Class const& table, Parameter const& parameter) {
  return parameter.set != nullptr && parameter.is_saved &&
         std::ranges::count(table.constructor->arguments, parameter.field.name, &Field::name) == 0;
}

Record settings_of_parts(Dispatcher& dispatcher, ObjectRef const& system) {
  Record parts;
  for (std::string const& name : script_classes().names("part")) {
    Record settings = settings_of(dispatcher, make_part(dispatcher, system, name));
    if (!settings.empty()) parts.emplace_back(name, std::move(settings));
  }
  return parts;
}

}  // namespace

void check_format_version(std::int64_t version) {
  if (version >= 1 && version <= format_version) return;
  fail(ErrorKind::file, "it has format version ", version, ", and this release reads up to ",
       format_version, "; it needs a newer Doppio");
}

Record arguments_of(Dispatcher& dispatcher, ObjectRef const& object) {
  Class const& table = object->class_info();
  auto const refuse = [&] {
    fail(ErrorKind::wrong_class, "a ", table.name, " cannot be saved or copied by itself");
  };
  if (table.is_transient) refuse();
  auto const read = [&](Parameter const& parameter) {
    return dispatcher.call(*parameter.get, object.get());
  };
  Parameter const* const own = saved_parameter(table, "_arguments");
  Record arguments = own != nullptr ? read(*own).as<Record>() : Record();
  for (Field const& field : table.constructor->arguments) {
    if (find(arguments, field.name) != nullptr) continue;
    if (Parameter const* const parameter = saved_parameter(table, field.name)) {
      arguments.emplace_back(field.name, read(*parameter));
    } else if (!field.fallback) {
      refuse();
    }
  }
  return arguments;
}

Record settings_of(Dispatcher& dispatcher, ObjectRef const& object) {
  Class const& table = object->class_info();
  Record settings;
  if (table.name == "System") settings.emplace_back("parts", settings_of_parts(dispatcher, object));
  for (Parameter const& parameter : table.parameters) {
    if (!is_setting(table, parameter)) continue;
    // None is what a new object has.
    Value value = dispatcher.call(*parameter.get, object.get());
    if (!value.is_none()) settings.emplace_back(parameter.field.name, std::move(value));
  }
  return settings;
}

void apply_settings(Dispatcher& dispatcher, ObjectRef const& object, Record const& settings) {
  Class const& table = object->class_info();
  for (auto const& [name, value] : settings) {
    if (table.name == "System" && name == "parts") {
      for (auto const& [part, own] : admitted<Record>(value, name)) {
        apply_settings(dispatcher, make_part(dispatcher, object, part),
                       admitted<Record>(own, part));
      }
      continue;
    }
    Parameter const& parameter = table.parameter(name);
    if (!is_setting(table, parameter)) fail(ErrorKind::invalid_value, name, " cannot be restored");
    dispatcher.call(*parameter.set, object.get(), {value});
  }
}

}  // namespace doppio::script
