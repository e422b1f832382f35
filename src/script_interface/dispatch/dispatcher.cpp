#include "script_interface/dispatch/dispatcher.hpp"

#include "base/error.hpp"
#include "parallel/communicator.hpp"
#include "script_interface/dispatch/callback_hook.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <mutex>
#include <string>
#include <utility>

namespace doppio::script {
namespace {

/// An object's lock for one call. A fork copies the locks of other threads, but no thread that
/// would release them.
class CallLock {
 public:
  explicit CallLock(Object* object) {
    [[maybe_unused]] static int const registered =
        pthread_atfork(nullptr, nullptr, [] { was_forked_during_a_call = calls > 0; });
    if (object == nullptr) return;
    lock_ = std::unique_lock(object->mutex(), std::try_to_lock);
    if (!lock_ && was_forked_during_a_call) {
      fail(ErrorKind::invalid_state,
           "another thread was using this object when the process was forked; fork between "
           "calls, or use multiprocessing's 'spawn' method");
    }
    if (!lock_) lock_.lock();
    ++calls;
  }
  CallLock(CallLock const&) = delete;
  CallLock& operator=(CallLock const&) = delete;
  ~CallLock() {
    if (lock_) --calls;
  }

 private:
  static inline std::atomic<int> calls = 0;
  static inline bool was_forked_during_a_call = false;

  std::unique_lock<std::mutex> lock_;
};

class SerialDispatcher final : public Dispatcher {
  Value dispatch(Method const& method, Object* self, List& arguments,
                 std::function<bool()> const& interrupted) override {
    CallLock const lock(self);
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
