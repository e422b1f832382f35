#pragma once

// How the core reaches the functions of a binding to another language.

#include "state/callback.hpp"

#include <cstdint>

namespace doppio::script {

using CallbackHook = bool (*)(std::int64_t key, CallbackFrame& frame);

/// The binding tells its functions apart by their keys.
void set_callback_hook(CallbackHook hook);
/// For `Callback::function`.
bool call_hook(std::int64_t key, CallbackFrame& frame);
/// Whether this thread is within that, and so holds the locks that any other call would wait for.
bool is_in_callback();

}  // namespace doppio::script
