#include "script_interface/dispatch/callback_hook.hpp"

#include <atomic>

namespace doppio::script {
namespace {

std::atomic<CallbackHook> present_hook = nullptr;
thread_local bool is_calling = false;

}  // namespace

void set_callback_hook(CallbackHook hook) { present_hook = hook; }

bool call_hook(std::int64_t key, CallbackFrame& frame) {
  CallbackHook const hook = present_hook;
  is_calling = true;
  bool const has_succeeded = hook != nullptr && hook(key, frame);
  is_calling = false;
  return has_succeeded;
}

bool is_in_callback() { return is_calling; }

}  // namespace doppio::script
