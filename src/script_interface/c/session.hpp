#pragma once

#include "script_interface/object/object.hpp"

#include <string_view>

/// Script objects by name, for the time between doppio_initialize and doppio_finalize.
namespace doppio::c::session {

script::ObjectRef create(std::string_view class_name, script::List positional = {},
                         script::Keywords keywords = {});
script::Value get(script::ObjectRef const& object, std::string_view parameter);
void set(script::ObjectRef const& object, std::string_view parameter, script::Value const& value);
script::Value call(script::ObjectRef const& object, std::string_view method,
                   script::List positional = {}, script::Keywords keywords = {});

}  // namespace doppio::c::session
