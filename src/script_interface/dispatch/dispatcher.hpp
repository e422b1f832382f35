#pragma once

#include "script_interface/object/object.hpp"

#include <functional>
#include <memory>

namespace doppio::script {

/// Carries out the calls of a script, on as many ranks as there are. Safe to use from any thread.
class Dispatcher {
 public:
  Dispatcher() = default;
  Dispatcher(Dispatcher const&) = delete;
  Dispatcher& operator=(Dispatcher const&) = delete;
  virtual ~Dispatcher() = default;

  /// Checks the arguments against the table of `method`, and runs it on `self`, which is null for
  /// a constructor. A long call polls `interrupted`, if there is one, and ends early once it holds.
  Value call(Method const& method, Object* self, List positional = {}, Keywords keywords = {},
             std::function<bool()> const& interrupted = {});

 private:
  virtual Value dispatch(Method const& method, Object* self, List& arguments,
                         std::function<bool()> const& interrupted) = 0;
};

/// The dispatcher of a process that is alone. It never calls MPI, and calls to different Systems
/// run side by side.
std::unique_ptr<Dispatcher> make_serial_dispatcher();

}  // namespace doppio::script
