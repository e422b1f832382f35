#include "script_interface/c/results.hpp"
#include "script_interface/c/status.hpp"
#include "script_interface/classes/registry.hpp"

#include <string>

namespace doppio::c {
namespace {

std::string help_on(script::Method const& method, char const* verb) {
  std::string text = concat(verb, " ", method.name, ": ", method.help, "\n");
  for (script::Field const& field : method.arguments) {
    text += concat("  ", field.name, " (", field.summary(), field.fallback ? ", optional" : "",
                   "): ", field.help, "\n");
  }
  return text;
}

std::string help_on(script::Class const& table) {
  std::string text = table.constructor != nullptr ? help_on(*table.constructor, "create")
                                                  : concat(table.name, ": ", table.help, "\n");
  for (auto const& [field, get, set, is_saved] : table.parameters) {
    if (field.name.starts_with('_')) continue;
    text += concat(set != nullptr ? "get, set " : "get ", field.name, " (", field.summary(),
                   "): ", field.help, "\n");
  }
  for (script::Method const* method : table.methods) {
    if (!method->name.starts_with('_')) text += help_on(*method, "call");
  }
  return text;
}

std::string help_on(script::Registry const& registry) {
  std::string text;
  for (script::Class const& table : registry.classes()) {
    text += concat(table.name, ": ", table.help, "\n");
  }
  return text;
}

}  // namespace
}  // namespace doppio::c

using namespace doppio::c;

doppio_status doppio_help(char const* class_name, doppio_value* text) {
  return guarded([&] {
    non_null(text, "text");
    auto const& registry = doppio::script::script_classes();
    *text =
        to_result(class_name == nullptr ? help_on(registry) : help_on(registry.find(class_name)));
  });
}
