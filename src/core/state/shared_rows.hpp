#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace doppio {

/// A row of numbers for each particle, by ascending id, in memory that a script may hold on to.
struct SharedRows {
  std::size_t count = 0;
  int width = 1;
  bool is_real = true;  ///< else 32-bit integers
  std::shared_ptr<void> memory;
  int device = -1;            ///< negative for the host
  std::uintptr_t stream = 0;  ///< on which the device's values are ready

  /// Filled with zeros.
  static SharedRows on_host(std::size_t count, int width, bool is_real) {
    return {count, width, is_real, std::make_shared<double[]>(count * width + 1)};
  }

  std::size_t size() const { return count * width; }
  std::size_t size_bytes() const {
    return size() * (is_real ? sizeof(double) : sizeof(std::int32_t));
  }
  template <class T> std::span<T> values() const { return {static_cast<T*>(memory.get()), size()}; }
};

}  // namespace doppio
