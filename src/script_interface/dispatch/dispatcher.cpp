#include "script_interface/dispatch/dispatcher.hpp"

#include "base/error.hpp"
#include "parallel/communicator.hpp"
#include "script_interface/dispatch/callback_hook.hpp"

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <string>
#include <utility>

namespace doppio::script {
namespace {

class SerialDispatcher final : public Dispatcher {
  Value dispatch(Method const& method, Object* self, List& arguments,
                 std::function<bool()> const& interrupted) override {
    std::unique_lock<std::mutex> lock;
    if (self != nullptr) lock = std::unique_lock(self->mutex());
    if (method.prepare) method.prepare(self, arguments);
    Value result = method.run(self, arguments, {communicator_, interrupted});
    if (method.is_constructor()) result.as<ObjectRef>()->enrol(*method.owner, Handle{});
    return result;
  }

  Communicator communicator_;
};

/// An object of the wrong class is found when it is decoded, where its name is no longer known.
[[noreturn]] void rethrow_with_name(Error const& error, Method const& method,
                                    List const& arguments) {
  std::string names;
  for (std::size_t k = 0; k < std::min(arguments.size(), method.arguments.size()); ++k) {
    if (error.what() == describe(arguments[k]) + " cannot be used here")
      names += concat(names.empty() ? "" : " or ", method.arguments[k].name);
  }
  if (names.empty()) throw error;
  fail(error.kind(), error.what(), ", as ", names);
}

}  // namespace

Value Dispatcher::call(Method const& method, Object* self, List positional, Keywords keywords,
                       std::function<bool()> const& interrupted) {
  if (is_in_callback()) {
    fail(ErrorKind::invalid_state, "a callback cannot use Doppio's objects (here: ", method.name,
         "), since it runs in the middle of a step; read what it needs beforehand");
  }
  Class const* const expected = method.is_constructor() ? nullptr : method.owner;
  if ((self == nullptr ? nullptr : &self->class_info()) != expected) {
    fail(ErrorKind::invalid_argument, method.name, " needs an initialised ", method.owner->name);
  }
  List arguments =
      script::bind(method.arguments, std::move(positional), std::move(keywords), method.name);
  if (method.compose) return method.compose(*this, self, arguments);
  auto const run = [&] {
    try {
      if (interrupted) return dispatch(method, self, arguments, interrupted);
      return dispatch(method, self, arguments, [] { return false; });
    } catch (Error const& error) {
      if (error.kind() != ErrorKind::wrong_class) throw;
      rethrow_with_name(error, method, arguments);
    }
  };
  if (!method.is_constructor() || !method.owner->construction) return run();
  return method.owner->construction(*this, arguments, [&] { return run().as<ObjectRef>(); });
}

std::unique_ptr<Dispatcher> make_serial_dispatcher() {
  return std::make_unique<SerialDispatcher>();
}

}  // namespace doppio::script
