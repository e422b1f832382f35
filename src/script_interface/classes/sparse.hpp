#pragma once

#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"
#include "script_interface/dispatch/dispatcher.hpp"
#include "sparse/matrix.hpp"

#include <memory>
#include <string>
#include <utility>

namespace doppio::script {

/// Collective. The context on whose device a System does sparse algebra; null for the host.
std::shared_ptr<GpuContext> sparse_context_of(System& system);

namespace detail {
/// Collective. Gives a new Operator the root's matrix.
void fill_operator(Value const& target, sparse::Matrix matrix, System& system);
}  // namespace detail

/// Adds a method that returns an Operator, which is where the mode of the System says.
///
/// `assemble(part, arguments)` gets the admitted values of `fields`. It is collective, and returns
/// a sparse::Matrix, of which the root's counts. `matrix_by_ids` makes that from each rank's rows.
template <std::derived_from<SystemPart> Part, class Assemble>
void add_operator_method(ClassBuilder<Part>& builder, std::string const& name,
                         std::string const& help, std::vector<Field> const& fields,
                         Assemble assemble) {
  // Only a constructor makes an object, and none may communicate. So there are two calls.
  Method fill{"_fill_" + name, "The collective part of " + name + ".", Dispatch::collective,
              fields};
  fill.arguments.push_back({.name = "target", .help = "A new one.", .type = {ValueKind::object}});
  fill.run = [assemble](Object* self, List const& arguments, Context const&) {
    auto& part = static_cast<Part&>(*self);
    detail::fill_operator(arguments.back(), assemble(part, arguments), part.system());
    return Value();
  };
  auto const compose = [second = fill.name](Dispatcher& dispatcher, Object* self, List arguments) {
    Value made = dispatcher.call(*script_classes().find("Operator").constructor, nullptr);
    arguments.push_back(made);
    dispatcher.call(self->class_info().method(second), self, std::move(arguments));
    return made;
  };
  builder.method(std::move(fill))
      .method({.name = name, .help = help, .arguments = fields, .compose = compose});
}

}  // namespace doppio::script
