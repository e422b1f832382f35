#include "script_interface/c/named.hpp"

using namespace doppio::c;
using doppio::script::ObjectRef;
using doppio::script::Value;

namespace {

Value of_mode(char const* method, Value const& mode) {
  return session::call(session::create("AccelerationModes"), method, {mode});
}

ObjectRef system_of(doppio_handle system) { return object_of_class(system, "System"); }

}  // namespace

doppio_status doppio_acceleration_parse(char const* name, int* mode) {
  return answer(mode, [&] { return of_mode("parse", non_null(name, "name")); });
}

doppio_status doppio_acceleration_name(int mode, doppio_value* text) {
  return answer(text, [&] { return of_mode("name", mode); });
}

doppio_status doppio_acceleration_is_gpu(int mode, int* is_gpu) {
  return answer(is_gpu, [&] { return of_mode("is_gpu", mode); });
}

doppio_status doppio_acceleration_is_available(int mode, int* is_available) {
  return answer(is_available, [&] { return of_mode("is_available", mode); });
}

doppio_status doppio_acceleration_fallback(int mode, int* fallback) {
  return answer(fallback, [&] { return of_mode("fallback", mode); });
}

doppio_status doppio_system_get_acceleration(doppio_handle system, int* mode) {
  return answer(mode,
                [&] { return of_mode("parse", session::get(system_of(system), "acceleration")); });
}

doppio_status doppio_system_set_acceleration(doppio_handle system, int mode) {
  return guarded([&] { session::set(system_of(system), "acceleration", mode); });
}

doppio_status doppio_system_explain(doppio_handle system, doppio_value* text) {
  return answer(text, [&] { return session::call(system_of(system), "explain"); });
}

doppio_status doppio_system_get_context(doppio_handle system, doppio_handle* context) {
  return answer(context, [&] { return session::get(system_of(system), "context"); });
}
