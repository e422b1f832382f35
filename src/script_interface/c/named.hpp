#pragma once

// What the named functions share. Each is a short form of the generic create, set, get and call.

#include "script_interface/c/handles.hpp"
#include "script_interface/c/results.hpp"
#include "script_interface/c/session.hpp"
#include "script_interface/c/status.hpp"
#include "script_interface/object/codec.hpp"

#include <array>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

namespace doppio::c {

inline script::ObjectRef object_of_class(doppio_handle handle, std::string_view class_name) {
  script::ObjectRef object = handles::object(handle, concat("the ", class_name));
  if (object->class_info().name != class_name) {
    fail(ErrorKind::wrong_class, "the handle names a ", object->class_info().name, ", not a ",
         class_name);
  }
  return object;
}

inline script::Value unless_automatic(int number) {
  return number == DOPPIO_AUTOMATIC ? script::Value() : number;
}

/// The member of `names` that a constant of doppio.h stands for.
template <std::size_t count>
char const* name_for(int constant, std::array<char const*, count> const& names, char const* what) {
  if (constant < 0 || std::cmp_greater_equal(constant, count)) {
    fail(ErrorKind::invalid_value, constant, " is not a ", what);
  }
  return names.at(constant);
}

/// The body of a function with one output, which is what `ask` returns. None becomes a null pointer
/// or DOPPIO_AUTOMATIC.
template <class Output, class Ask> doppio_status answer(Output* output, Ask const& ask) noexcept {
  return guarded([&] {
    non_null(output, "the output");
    script::Value value = ask();
    if constexpr (std::is_same_v<Output, doppio_value>) {
      *output = to_result(std::move(value));
    } else if constexpr (std::is_same_v<Output, doppio_handle>) {
      *output = handles::add_object(value.as<script::ObjectRef>());
    } else if constexpr (std::is_same_v<Output, void*>) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      *output = value.is_none() ? nullptr : reinterpret_cast<void*>(value.as<std::int64_t>());
    } else if (auto const* const flag = value.as_if<bool>()) {
      *output = *flag ? 1 : 0;
    } else {
      *output = value.is_none() ? Output{DOPPIO_AUTOMATIC} : script::decode<Output>(value);
    }
  });
}

}  // namespace doppio::c
