#pragma once

#include <Python.h>

#include <chrono>
#include <functional>

namespace doppio::python {

/// Tells a long call on the main thread, which has released the GIL, whether Ctrl-C was pressed.
///
/// The signal is left pending, so its handler runs after the call has returned. A handler that
/// uses the System, say to save it, would otherwise find it locked and in the middle of a run.
inline std::function<bool()> watch_sigint() {
  using Clock = std::chrono::steady_clock;
  return [last_look = Clock::now(), seen = false]() mutable {
    // Taking the GIL can cost a whole switch interval, 5 ms, if another thread is busy.
    if (seen || Clock::now() - last_look < std::chrono::milliseconds(50)) return seen;
    PyGILState_STATE const state = PyGILState_Ensure();
    seen = PyOS_InterruptOccurred() != 0;
    if (seen) PyErr_SetInterrupt();
    PyGILState_Release(state);
    last_look = Clock::now();
    return seen;
  };
}

}  // namespace doppio::python
