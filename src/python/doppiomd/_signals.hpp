#pragma once

#include <Python.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <functional>

namespace doppio::python {

inline std::atomic<bool> has_watched_signal = false;
/// The last of those. The process is about to exit, so other threads than the main one never
/// forget.
inline std::atomic<int> ending_signal = 0;

/// Has long calls end early for this signal too. It must have a handler in Python, which calls
/// `forget_signal`. Python has no way to ask for a pending signal other than SIGINT.
inline void watch_signal(int number) {
  struct sigaction action{};
  sigaction(number, nullptr, &action);
  action.sa_handler = [](int received) {
    has_watched_signal = true;
    ending_signal = received;
    PyErr_SetInterruptEx(received);  // which is safe in a handler
  };
  ending_signal = 0;
  sigaction(number, &action, nullptr);
}

inline void forget_signal() { has_watched_signal = false; }

/// One whose handler has run within a callback, where it could do nothing. It ends a long call too.
inline std::atomic<int> deferred_signal = 0;

inline void defer_signal(int number) { deferred_signal = number; }

/// After a call on the main thread: has Python run that handler again.
inline void resume_signal() {
  if (deferred_signal != 0) PyErr_SetInterruptEx(deferred_signal.exchange(0));
}

/// Tells a long call on the main thread, which has released the GIL, whether Ctrl-C was pressed or
/// a watched signal has come.
///
/// The signal is left pending, so its handler runs after the call has returned. A handler that
/// uses the System, say to save it, would otherwise find it locked and in the middle of a run.
inline std::function<bool()> watch_signals() {
  using Clock = std::chrono::steady_clock;
  return [last_look = Clock::now(), seen = false]() mutable {
    if (has_watched_signal || deferred_signal != 0) return true;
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

/// The same on another thread, which Ctrl-C does not reach. Notes the signal that ended the call.
inline std::function<bool()> watch_ending_signal(int* seen) {
  return [seen] { return (*seen = ending_signal) != 0; };
}

}  // namespace doppio::python
