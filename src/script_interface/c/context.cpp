#include "script_interface/c/named.hpp"

#include <algorithm>
#include <string>

using namespace doppio;
using namespace doppio::c;
using script::List;
using script::ObjectRef;
using script::Value;

namespace {

constexpr std::array math_modes{"default", "fp64", "mixed"};

Value get(doppio_handle context, char const* parameter) {
  return session::get(object_of_class(context, "Context"), parameter);
}

void set(doppio_handle context, char const* parameter, Value const& value) {
  session::set(object_of_class(context, "Context"), parameter, value);
}

Value address_of(void* pointer) { return reinterpret_cast<std::intptr_t>(pointer); }
Value unless_null(void* pointer) { return pointer == nullptr ? Value() : address_of(pointer); }

int number_at(Value const& list, std::size_t index) {
  return script::decode<int>(list.as<List>().at(index));
}

ObjectRef library(doppio_handle context, char const* name) {
  return session::create("Library", {object_of_class(context, "Context"), non_null(name, "name")});
}

Value of_loaded(doppio_handle context, char const* name, char const* parameter) {
  ObjectRef const found = library(context, name);
  session::call(found, "load");
  return session::get(found, parameter);
}

}  // namespace

doppio_status doppio_context_create(int device, doppio_handle* context) {
  return answer(context, [&] { return session::create("Context", {unless_automatic(device)}); });
}

doppio_status doppio_context_create_on_stream(void* stream, void* cublas, void* cusolver,
                                              doppio_handle* context) {
  return answer(context, [&] {
    return session::create(
        "Context", {Value(), address_of(stream), unless_null(cublas), unless_null(cusolver)});
  });
}

doppio_status doppio_context_close(doppio_handle context) {
  return guarded([&] { session::call(object_of_class(context, "Context"), "close"); });
}

doppio_status doppio_context_get_stream(doppio_handle context, void** stream) {
  return answer(stream, [&] {
    Value address = get(context, "stream");
    // Null would pass for the default stream.
    if (address.is_none()) fail(ErrorKind::invalid_state, "the context has not taken a GPU yet");
    return address;
  });
}

doppio_status doppio_context_get_math_mode(doppio_handle context, int* mode) {
  return answer(mode, [&] {
    std::string const name = get(context, "math_mode").as<std::string>();
    return std::ranges::find(math_modes, name) - math_modes.begin();
  });
}

doppio_status doppio_context_set_math_mode(doppio_handle context, int mode) {
  return guarded([&] { set(context, "math_mode", name_for(mode, math_modes, "math mode")); });
}

doppio_status doppio_context_get_target(doppio_handle context, int* capability) {
  return answer(capability, [&] {
    Value const target = get(context, "compute_capability_target");
    return target.is_none() ? Value() : 10 * number_at(target, 0) + number_at(target, 1);
  });
}

doppio_status doppio_context_set_target(doppio_handle context, int capability) {
  return guarded([&] {
    set(context, "compute_capability_target",
        capability == DOPPIO_AUTOMATIC ? Value() : List{capability / 10, capability % 10});
  });
}

doppio_status doppio_context_get_jit_cache_dir(doppio_handle context, doppio_value* text) {
  return answer(text, [&] { return get(context, "jit_cache_dir"); });
}

doppio_status doppio_context_set_jit_cache_dir(doppio_handle context, char const* path) {
  return guarded([&] { set(context, "jit_cache_dir", path == nullptr ? Value() : path); });
}

doppio_status doppio_context_get_jit_threads(doppio_handle context, int* threads) {
  return answer(threads, [&] { return get(context, "jit_threads"); });
}

doppio_status doppio_context_set_jit_threads(doppio_handle context, int threads) {
  return guarded([&] { set(context, "jit_threads", unless_automatic(threads)); });
}

doppio_status doppio_library_load(doppio_handle context, char const* name) {
  return guarded([&] { session::call(library(context, name), "load"); });
}

doppio_status doppio_library_release(doppio_handle context, char const* name) {
  return guarded([&] { session::call(library(context, name), "release"); });
}

doppio_status doppio_library_is_loaded(doppio_handle context, char const* name, int* is_loaded) {
  return answer(is_loaded, [&] { return session::get(library(context, name), "loaded"); });
}

doppio_status doppio_library_version(doppio_handle context, char const* name, int* version) {
  return guarded([&] {
    non_null(version, "version");
    Value const numbers = of_loaded(context, name, "version");
    for (std::size_t k = 0; k < 3; ++k) version[k] = number_at(numbers, k);
  });
}

doppio_status doppio_library_path(doppio_handle context, char const* name, doppio_value* text) {
  return answer(text, [&] { return of_loaded(context, name, "path"); });
}

doppio_status doppio_library_handle(doppio_handle context, char const* name, void** handle) {
  return answer(handle, [&] { return of_loaded(context, name, "handle"); });
}
