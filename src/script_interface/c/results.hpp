#pragma once

#include "script_interface/object/value.hpp"

#include <doppio.h>

namespace doppio::c {

/// A script value for a C program, which owns it from then on. Arrays are not copied.
doppio_value to_result(script::Value value);

}  // namespace doppio::c
