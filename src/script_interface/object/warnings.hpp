#pragma once

#include <string>

namespace doppio::script {

/// Leaves a warning for whoever has made the present call on this thread. Only the root calls it.
void warn(std::string const& text);

/// Empty if there is none. Several are joined into one.
std::string take_warning();

}  // namespace doppio::script
