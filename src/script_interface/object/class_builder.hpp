#pragma once

#include "base/error.hpp"
#include "script_interface/object/codec.hpp"
#include "script_interface/object/registry.hpp"

#include <concepts>
#include <cstddef>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace doppio::script {

namespace detail {

/// The arguments that a script passes to a function: all but the leading object and Context.
template <class... Arguments> struct ScriptArguments {
  static constexpr std::size_t count = sizeof...(Arguments);

  static void declare(std::vector<Field>& fields) {
    if (fields.size() != count) fail(ErrorKind::internal, "each argument needs one field");
    [[maybe_unused]] auto field = fields.begin();
    (Codec<std::remove_cvref_t<Arguments>>::declare(*field++), ...);
  }

  template <class Function, class... Leading>
  static Value call(Function const& function, List const& values, Leading&... leading) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) -> Value {
      if constexpr (std::is_void_v<std::invoke_result_t<Function, Leading&..., Arguments...>>) {
        std::invoke(function, leading..., decode<Arguments>(values[I])...);
        return {};
      } else {
        return encode(std::invoke(function, leading..., decode<Arguments>(values[I])...));
      }
    }(std::index_sequence_for<Arguments...>{});
  }
};

template <class Result, class... Arguments> struct Signature : ScriptArguments<Arguments...> {
  using ResultType = std::remove_cvref_t<Result>;
  static constexpr bool takes_context = false;
};
template <class Result, class... Arguments>
struct Signature<Result, Context const&, Arguments...> : ScriptArguments<Arguments...> {
  using ResultType = std::remove_cvref_t<Result>;
  static constexpr bool takes_context = true;
};

/// The Signature of a member function, or of a function or lambda that takes the object first.
template <class Function> struct SignatureOf : SignatureOf<decltype(+std::declval<Function>())> {};
template <class Result, class Self, class... Arguments>
struct SignatureOf<Result (*)(Self, Arguments...)> : Signature<Result, Arguments...> {};
template <class Result, class Self, class... Arguments>
struct SignatureOf<Result (Self::*)(Arguments...)> : Signature<Result, Arguments...> {};
template <class Result, class Self, class... Arguments>
struct SignatureOf<Result (Self::*)(Arguments...) const> : Signature<Result, Arguments...> {};

}  // namespace detail

// The check misses moves into calls that depend on T.
// NOLINTBEGIN(performance-unnecessary-value-param)

/// Fills the table of the class T. Fields take their types from the C++ functions they belong to,
/// so the two cannot disagree. Such a function is a member of T, or a function or captureless
/// lambda with a `T&` first; a `Context const&` may precede the script's arguments.
template <std::derived_from<Object> T> class ClassBuilder {
 public:
  ClassBuilder(Registry& registry, Class class_info)
      : registry_(&registry), class_(&registry.add(std::move(class_info))) {}

  /// Objects are made by `T(Arguments...)`, which gets the Context first if it takes one.
  template <class... Arguments> ClassBuilder& constructor(std::vector<Field> fields) {
    using Passed = detail::ScriptArguments<Arguments...>;
    Passed::declare(fields);
    return constructor(std::move(fields), [](Object*, List const& values, Context const& context) {
      auto const make = [&](Arguments... arguments) -> ObjectRef {
        if constexpr (std::constructible_from<T, Context const&, Arguments...>) {
          return std::make_shared<T>(context, std::move(arguments)...);
        } else {
          return std::make_shared<T>(std::move(arguments)...);
        }
      };
      return Passed::call(make, values);
    });
  }

  /// Objects are made by a function of the arguments.
  template <class... Arguments>
  ClassBuilder& factory(std::vector<Field> fields, std::shared_ptr<T> (*make)(Arguments...)) {
    using Passed = detail::ScriptArguments<Arguments...>;
    Passed::declare(fields);
    return constructor(std::move(fields), [make](Object*, List const& values, Context const&) {
      return Passed::call(make, values);
    });
  }

  ClassBuilder& constructor(std::vector<Field> fields, Method::Body make) {
    class_->constructor = &add({.name = class_->name,
                                .help = class_->help,
                                .dispatch = Dispatch::replicated,
                                .arguments = std::move(fields),
                                .run = std::move(make)});
    return *this;
  }

  template <class Getter>
  ClassBuilder& read_only(Field field, Getter get, Dispatch reading = Dispatch::root) {
    Codec<typename detail::SignatureOf<Getter>::ResultType>::declare(field);
    return read_only_untyped(std::move(field), body(get), reading);
  }

  ClassBuilder& read_only_untyped(Field field, Method::Body get,
                                  Dispatch reading = Dispatch::root) {
    Method const& getter =
        add({.name = field.name, .help = field.help, .dispatch = reading, .run = std::move(get)});
    class_->parameters.push_back({.field = std::move(field), .get = &getter});
    return *this;
  }

  template <class Getter, class Setter>
  ClassBuilder& parameter(Field field, Getter get, Setter set,
                          Dispatch dispatch = Dispatch::replicated,
                          Dispatch reading = Dispatch::root) {
    Method const& setter = add(typed({field.name, field.help, dispatch, {field}}, set));
    read_only_untyped(setter.arguments.front(), body(get), reading);
    class_->parameters.back().set = &setter;
    return *this;
  }

  /// A parameter whose field and bodies are put together at run time.
  ClassBuilder& parameter_untyped(Field field, Method::Body get, Method::Body set) {
    field.fallback.reset();
    Method const& setter = add({.name = field.name,
                                .help = field.help,
                                .dispatch = Dispatch::replicated,
                                .arguments = {field},
                                .run = std::move(set)});
    read_only_untyped(std::move(field), std::move(get));
    class_->parameters.back().set = &setter;
    return *this;
  }

  /// Keeps the last parameter out of checkpoints, because something else has its value.
  ClassBuilder& unsaved() {
    class_->parameters.back().is_saved = false;
    return *this;
  }

  /// What a checkpoint needs beyond the other parameters, and a script need not see.
  template <class Getter, class Setter>
  ClassBuilder& state(Getter get, Setter set, Dispatch dispatch = Dispatch::replicated,
                      Dispatch reading = Dispatch::root) {
    return parameter({"_state", "For checkpoints."}, get, set, dispatch, reading);
  }

  /// A Record of those arguments of the constructor that the parameters do not give back.
  template <class Getter> ClassBuilder& arguments(Getter get) {
    return read_only({"_arguments", "For checkpoints."}, get);
  }

  template <class Function> ClassBuilder& method(Method declaration, Function function) {
    return method(typed(std::move(declaration), function));
  }

  /// A method whose fields and body are put together at run time.
  ClassBuilder& method(Method declaration) {
    class_->methods.push_back(&add(std::move(declaration)));
    return *this;
  }

 private:
  template <class Function> static Method::Body body(Function function) {
    using Signature = detail::SignatureOf<Function>;
    return [function](Object* self, List const& values, [[maybe_unused]] Context const& context) {
      T& object = static_cast<T&>(*self);
      if constexpr (Signature::takes_context) {
        return Signature::call(function, values, object, context);
      } else {
        return Signature::call(function, values, object);
      }
    };
  }

  template <class Function> static Method typed(Method declaration, Function function) {
    detail::SignatureOf<Function>::declare(declaration.arguments);
    declaration.run = body(function);
    return declaration;
  }

  Method const& add(Method method) { return registry_->add(*class_, std::move(method)); }

  Registry* registry_;
  Class* class_;
};

// NOLINTEND(performance-unnecessary-value-param)

}  // namespace doppio::script
