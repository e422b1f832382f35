#include "script_interface/c/arguments.hpp"
#include "script_interface/c/handles.hpp"
#include "script_interface/c/results.hpp"
#include "script_interface/c/session.hpp"
#include "script_interface/c/status.hpp"

#include <utility>

using namespace doppio::c;

doppio_status doppio_create(char const* class_name, int count, doppio_argument const* arguments,
                            doppio_handle* object) {
  return guarded([&] {
    non_null(class_name, "class_name");
    non_null(object, "object");
    Arguments given(count, arguments);
    *object = handles::add_object(
        session::create(class_name, std::move(given.positional), std::move(given.keywords)));
  });
}

doppio_status doppio_set(doppio_handle object, char const* parameter, doppio_value value) {
  return guarded([&] {
    auto const target = handles::object(object, "object");
    Arguments const given(value, non_null(parameter, "parameter"));
    session::set(target, parameter, given.positional.front());
  });
}

doppio_status doppio_get(doppio_handle object, char const* parameter, doppio_value* result) {
  return guarded([&] {
    auto const target = handles::object(object, "object");
    non_null(result, "result");
    *result = to_result(session::get(target, non_null(parameter, "parameter")));
  });
}

doppio_status doppio_call(doppio_handle object, char const* method, int count,
                          doppio_argument const* arguments, doppio_value* result) {
  return guarded([&] {
    auto const target = handles::object(object, "object");
    non_null(method, "method");
    Arguments given(count, arguments);
    auto value =
        session::call(target, method, std::move(given.positional), std::move(given.keywords));
    if (result != nullptr) *result = to_result(std::move(value));
  });
}

doppio_status doppio_class_name(doppio_handle object, char const** class_name) {
  return guarded([&] {
    auto const target = handles::object(object, "object");
    *non_null(class_name, "class_name") = target->class_info().name.c_str();
  });
}
