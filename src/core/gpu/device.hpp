#pragma once

#include <optional>
#include <string>

namespace doppio::gpu {

/// What this process can learn about its GPU without creating a context. Versions are
/// 1000 major + 10 minor, and compute capabilities 10 major + minor, as CUDA counts them.
struct Probe {
  int driver_version = 0;  ///< zero without a driver
  int runtime_version = 0;
  int lowest_capability = 0;  ///< that this build has code for
  int devices = 0;
  std::string failure;  ///< CUDA's reason, if it could not count the devices

  // Of the device in use, which is the first visible one.
  std::string name;
  int capability = 0;
  int multiprocessors = 0;
};

Probe probe();

/// Why the GPU cannot be used; empty if it can.
std::optional<std::string> obstacle(Probe const& found);

/// Throws the obstacle, if there is one.
Probe require_device();

/// For a device whose capability is high enough, but which finds no code that it can run.
[[noreturn]] void fail_unsupported(Probe const& found);

int lowest_built_capability();

}  // namespace doppio::gpu
