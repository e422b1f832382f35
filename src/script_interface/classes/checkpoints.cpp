#include "parallel/communicator.hpp"
#include "script_interface/checkpoint/checkpoint_file.hpp"
#include "script_interface/checkpoint/description.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/object/class_builder.hpp"

#include <csignal>

namespace doppio::script {
namespace {

class Checkpoints final : public Object {};

Field typed(char const* name, char const* help, ValueKind kind) {
  return {.name = name, .help = help, .type = {kind}};
}

/// `compose` takes the dispatcher and the admitted arguments.
template <class Compose>
Method composed(char const* name, char const* help, std::vector<Field> const& fields,
                Compose compose) {
  return {.name = name,
          .help = help,
          .arguments = fields,
          .compose = [compose](Dispatcher& dispatcher, Object*, List const& values) -> Value {
            return compose(dispatcher, values);
          }};
}

void add_files(ClassBuilder<Checkpoints>& builder) {
  Field const path = typed("path", "Of the file.", ValueKind::text);
  builder
      .method(composed(
          "save", "Writes a System to a file, which it replaces in one step.",
          {typed("system", "The System.", ValueKind::object),
           path,
           {"extra", "Any value, to be kept with it.", {}, Value()}},
          [](Dispatcher& dispatcher, List const& values) {
            if (values[0].as<ObjectRef>()->class_info().name != "System") {
              fail(ErrorKind::wrong_class, "system must be a System, not ", describe(values[0]));
            }
            save(dispatcher, values[1].as<std::string>(), {values[0].as<ObjectRef>(), values[2]});
            return Value();
          }))
      .method(composed("load", "A list of the System in a file, and of the extra value.", {path},
                       [](Dispatcher& dispatcher, List const& values) {
                         auto [system, extra] = load(dispatcher, values[0].as<std::string>());
                         return List{std::move(system), std::move(extra)};
                       }));
}

void add_descriptions(ClassBuilder<Checkpoints>& builder) {
  Field const object = typed("object", "Any object.", ValueKind::object);
  builder
      .read_only({"format_version", "Of what this release writes."},
                 [](Checkpoints&) { return format_version; })
      .method({"_check_version", "Raises for an unknown one.", Dispatch::root, {{"version", ""}}},
              [](Checkpoints&, std::int64_t version) { check_format_version(version); })
      .method(composed("_describe", "A list of the arguments and the settings.", {object},
                       [](Dispatcher& dispatcher, List const& values) {
                         return List{arguments_of(dispatcher, values[0].as<ObjectRef>()),
                                     settings_of(dispatcher, values[0].as<ObjectRef>())};
                       }))
      .method(composed("_apply", "Gives a new object its settings.",
                       {object, typed("settings", "From _describe.", ValueKind::record)},
                       [](Dispatcher& dispatcher, List const& values) {
                         apply_settings(dispatcher, values[0].as<ObjectRef>(),
                                        values[1].as<Record>());
                         return Value();
                       }));
}

void leave_signal_to_root(Checkpoints& /*self*/, Context const& call, int number) {
  if (!call.communicator.is_root() && std::signal(number, SIG_IGN) == SIG_ERR) {
    fail(ErrorKind::invalid_value, "the signal ", number, " cannot be caught");
  }
}

}  // namespace

void add_checkpoint_classes(Registry& registry) {
  ClassBuilder<Checkpoints> builder(registry, {"Checkpoints", "", "Saves and loads Systems."});
  builder.constructor<>({}).method(
      {"leave_signal_to_root",
       "Has the other ranks ignore a signal, so that they are still there when rank 0 saves.",
       Dispatch::collective,
       {{"signum", "Its number.", {.lowest = 1}}}},
      &leave_signal_to_root);
  add_files(builder);
  add_descriptions(builder);
}

}  // namespace doppio::script
