#pragma once

// What the code that is in every build needs of CUDA. A build without CUDA has `without_cuda.cpp`
// in place of `runtime.cpp`.

#include "gpu/device.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

namespace doppio::gpu {

class Stream;

Probe probe();

/// Makes a device current on this thread, and restores what was current before: a program that
/// embeds Doppio has a current device of its own, or none yet.
class [[nodiscard]] DeviceScope {
 public:
  /// Does nothing without a device. A failure is left to the next CUDA call to report, so that
  /// destructors can use it.
  /// With `lingers` the device stays current if none was before.
  explicit DeviceScope(std::optional<int> device, bool lingers = false) noexcept;
  DeviceScope(DeviceScope const&) = delete;
  DeviceScope& operator=(DeviceScope const&) = delete;
  ~DeviceScope();  // NOLINT(performance-trivially-destructible): only without CUDA

 private:
  std::optional<void*> previous_;  ///< a CUcontext
};

/// A new stream on the device, or the one at the address `lent`.
std::shared_ptr<Stream const> open_stream(int device, std::optional<std::uintptr_t> lent);

std::uintptr_t address_of(Stream const& stream);

/// The default streams are on whichever device is current.
int device_of_stream(std::uintptr_t address);

/// In bytes. It creates a CUDA context on the device.
std::size_t free_memory(int device);

/// Throws unless a kernel runs on the device, and a value survives the trip through its memory.
void check_round_trip(int device);

}  // namespace doppio::gpu
