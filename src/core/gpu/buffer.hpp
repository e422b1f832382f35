#pragma once

#include "gpu/stream.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

namespace doppio::gpu {

/// Pinned memory is on the host. Copies and kernels reach it while the host does something else.
enum class Memory : std::uint8_t { device, pinned };

namespace detail {
using Allocation = std::unique_ptr<void, cudaError_t (*)(void*)>;
Allocation allocate(Memory memory, std::size_t bytes);
}  // namespace detail

/// An array that the device can reach.
template <class T> class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;
  explicit Buffer(Memory where) : where_(where) {}

  /// Null while the buffer is empty.
  T* data() const { return size_ == 0 ? nullptr : static_cast<T*>(memory_.get()); }
  std::size_t size() const { return size_; }
  std::size_t capacity() const { return capacity_; }

  /// The elements are undefined afterwards. If memory runs out, the buffer is left empty.
  void resize(std::size_t size) {
    if (size > capacity_) {
      memory_.reset();
      size_ = capacity_ = 0;
      std::size_t const capacity = size + size / 32;  // for scripts that add one particle at a time
      memory_ = detail::allocate(where_, capacity * sizeof(T));
      capacity_ = capacity;
    }
    size_ = size;
  }

  void assign(std::span<T const> values, Stream const& stream) {
    resize(values.size());
    stream.copy(data(), values.data(), values.size_bytes());
  }

  void assign_zeros(std::size_t size, Stream const& stream) {
    resize(size);
    stream.zero(data(), size * sizeof(T));
  }

 private:
  Memory where_ = Memory::device;
  detail::Allocation memory_{nullptr, nullptr};
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// A copy on the host, for which it waits. Empty for a null pointer.
template <class T>
std::vector<T> fetched(T const* values, std::size_t count, Stream const& stream) {
  std::vector<T> copy(values == nullptr ? 0 : count);
  stream.copy(copy.data(), values, copy.size() * sizeof(T));
  stream.wait();
  return copy;
}

}  // namespace doppio::gpu
