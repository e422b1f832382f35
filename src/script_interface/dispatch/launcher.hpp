#pragma once

#include <functional>
#include <optional>
#include <string>

namespace doppio::script {

/// The program that started this process as one of several tasks.
struct Launcher {
  std::string name;
  int task_count = 0;
  /// Tells this task from those of other launches.
  std::string task_identity;
};

/// A task sets this variable to its identity. Its children inherit the launcher's variables too,
/// and learn from this one that those are not meant for them.
inline constexpr char const* claim_variable = "_DOPPIO_CLAIMED_TASK";

/// The value of an environment variable; empty if it is not set.
using Environment = std::function<std::string(char const* name)>;

std::optional<Launcher> find_launcher(Environment const& environment);

}  // namespace doppio::script
