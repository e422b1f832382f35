#pragma once

#include "base/error.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Versions are 1000 major + 10 minor, and compute capabilities 10 major + minor, as CUDA counts.

namespace doppio::gpu {

struct Device {
  int id = 0;  ///< among those that the process sees
  std::string name;
  std::string uuid;
  int capability = 0;
  int multiprocessors = 0;
  std::size_t total_memory = 0;
  int max_threads_per_block = 0;
  int max_blocks = 0;
};

/// A compute capability that this build has kernels for.
struct Architecture {
  int capability = 0;
  bool has_machine_code = true;  ///< which also runs on later devices of the same major version
  bool has_ptx = true;           ///< from which the driver compiles for any later device
};

/// What a process can learn about its GPUs without creating a CUDA context.
struct Probe {
  int driver_version = 0;   ///< zero without a driver
  int runtime_version = 0;  ///< zero in a build without CUDA
  std::vector<Architecture> architectures;
  std::vector<Device> devices;
  std::string failure;  ///< CUDA's reason, if it could not list the devices
};

/// What nvcc has made of `capabilities`, given CMake's list: "75-virtual,80-real,90" or "native".
std::vector<Architecture> built_architectures(std::span<int const> capabilities,
                                              std::string_view cmake_list);

bool is_supported(Device const& device, std::span<Architecture const> architectures);

/// Why there is no device `id`; empty if there is one.
std::optional<Error> absence(Probe const& found, int id);
/// Why device `id` cannot run the kernels; empty if it can.
std::optional<Error> obstacle(Probe const& found, int id);

/// For a device which finds no code that it can run.
[[noreturn]] void fail_unsupported(Device const& device);

/// "13.0"
std::string version_text(int version);
/// "9.0"
std::string capability_text(int capability);

}  // namespace doppio::gpu
