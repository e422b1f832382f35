#pragma once

#include "gpu/stream.hpp"

#include <cstddef>
#include <memory>
#include <new>
#include <span>
#include <type_traits>

namespace doppio::gpu {

namespace detail {
void* allocate_on_device(std::size_t bytes);
void* allocate_pinned(std::size_t bytes);
}  // namespace detail

/// An array in device memory.
template <class T> class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  /// Null while the buffer is empty.
  T* data() const { return size_ == 0 ? nullptr : memory_.get(); }
  std::size_t size() const { return size_; }

  /// The elements are undefined afterwards. If memory runs out, the buffer is left empty.
  void resize(std::size_t size) {
    if (size > capacity_) {
      memory_.reset();
      size_ = capacity_ = 0;
      std::size_t const capacity = size + size / 32;  // for scripts that add one particle at a time
      memory_.reset(static_cast<T*>(detail::allocate_on_device(capacity * sizeof(T))));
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
  Owned<T*, cudaFree> memory_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// A value in host memory that a copy can fill while the host does something else.
template <class T> using Pinned = Owned<T*, cudaFreeHost>;

template <class T> Pinned<T> make_pinned() {
  static_assert(std::is_trivially_destructible_v<T>);
  return Pinned<T>(new (detail::allocate_pinned(sizeof(T))) T());
}

}  // namespace doppio::gpu
