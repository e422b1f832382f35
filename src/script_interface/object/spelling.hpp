#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace doppio::script {

/// The end of a message about the unknown name `given`: "; did you mean 'time_step'?" if one of
/// the `known` names is near it, and otherwise a list of them.
std::string spelling_hint(std::string_view given, std::vector<std::string> const& known);

}  // namespace doppio::script
