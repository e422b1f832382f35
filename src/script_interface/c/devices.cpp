#include "script_interface/c/named.hpp"

#include <span>

using namespace doppio::c;
using doppio::script::List;
using doppio::script::ObjectRef;

namespace {

template <class Output> doppio_status ask(Output* output, char const* method, List arguments = {}) {
  return answer(output, [&] {
    return session::call(session::create("CudaInitHandle"), method, std::move(arguments));
  });
}

ObjectRef devices_of(doppio_handle context) {
  return session::create("CudaInitHandle", {object_of_class(context, "Context")});
}

}  // namespace

doppio_status doppio_device_count(int* count) { return ask(count, "device_count"); }

doppio_status doppio_device_name(int device, doppio_value* text) {
  return ask(text, "device_name", {device});
}

doppio_status doppio_device_total_memory(int device, int64_t* bytes) {
  return ask(bytes, "total_memory", {device});
}

doppio_status doppio_device_is_supported(int device, int* is_supported) {
  return ask(is_supported, "is_supported", {device});
}

doppio_status doppio_architectures(doppio_value* list) { return ask(list, "architectures"); }

doppio_status doppio_gpu_available(int* is_available) { return ask(is_available, "gpu_available"); }

doppio_status doppio_list_devices(doppio_value* list) {
  return ask(list, "list_devices_properties");
}

doppio_status doppio_context_get_device(doppio_handle context, int* device) {
  return answer(device, [&] { return session::get(devices_of(context), "device"); });
}

doppio_status doppio_context_set_device(doppio_handle context, int device) {
  return guarded([&] { session::set(devices_of(context), "device", unless_automatic(device)); });
}

doppio_status doppio_context_get_devices(doppio_handle context, doppio_value* devices) {
  return answer(devices, [&] { return session::get(devices_of(context), "devices"); });
}

doppio_status doppio_context_set_devices(doppio_handle context, int ranks, int const* devices) {
  return guarded([&] {
    if (ranks < 1) doppio::fail(doppio::ErrorKind::invalid_value, "ranks must be >= 1");
    std::span const ids(non_null(devices, "devices"), ranks);
    session::set(devices_of(context), "devices", List(ids.begin(), ids.end()));
  });
}

doppio_status doppio_context_check_device(doppio_handle context) {
  return guarded([&] { session::call(devices_of(context), "check_device"); });
}

doppio_status doppio_context_list_ranks(doppio_handle context, doppio_value* list) {
  return answer(list, [&] { return session::call(devices_of(context), "list_ranks"); });
}
