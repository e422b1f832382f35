#pragma once

#include "script_interface/c/handles.hpp"
#include "script_interface/object/field.hpp"

#include <doppio.h>

#include <string_view>
#include <vector>

namespace doppio::c {

/// The arguments of a C program as script values. Arrays of numbers are not copied.
class Arguments {
 public:
  Arguments(int count, doppio_argument const* arguments);
  /// One argument by position. Errors call it `name`.
  Arguments(doppio_value const& value, std::string_view name);

  script::List positional;
  script::Keywords keywords;

 private:
  script::Value read(doppio_value const& value, std::string_view name, int depth);
  script::List read_list(doppio_value const& list, std::string_view name, int depth);

  std::vector<handles::Memory> results_;  ///< earlier results that are passed back
};

}  // namespace doppio::c
