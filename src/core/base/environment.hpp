#pragma once

#include <cstdlib>
#include <optional>
#include <string>

namespace doppio {

/// The value of an environment variable. An empty one counts as not set.
inline std::optional<std::string> environment(char const* name) {
  char const* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

}  // namespace doppio
