#include "script_interface/object/warnings.hpp"

#include <utility>

namespace doppio::script {
namespace {

thread_local std::string pending;

}  // namespace

void warn(std::string const& text) { pending += pending.empty() ? text : "\n" + text; }

std::string take_warning() { return std::exchange(pending, {}); }

}  // namespace doppio::script
