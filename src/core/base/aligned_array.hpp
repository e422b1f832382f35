#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

namespace doppio {

/// Bytes in the widest vector of any host engine.
inline constexpr std::size_t vector_bytes = 64;

namespace detail {
/// Zeroed, aligned, and at a rotating offset in its page, so that arrays that are walked side by
/// side do not share cache sets.
void* allocate_aligned(std::size_t bytes);
struct FreeAligned {
  void operator()(void* memory) const;
};
}  // namespace detail

/// A growable array for vector loops: aligned, and followed by two vectors of slack that a loop may
/// read and write. Growing keeps the old elements; new ones hold zero or what they held earlier.
template <class T> class AlignedArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  AlignedArray() = default;
  explicit AlignedArray(std::size_t size) : size_(size) { reallocate(size); }

  void resize(std::size_t size) {
    if (size > capacity_ || !data_) reallocate(size + size / 4);
    size_ = size;
  }

  std::size_t size() const { return size_; }
  T* data() { return data_.get(); }
  T const* data() const { return data_.get(); }
  T& operator[](std::size_t i) { return data()[i]; }
  T const& operator[](std::size_t i) const { return data()[i]; }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  T const* begin() const { return data(); }
  T const* end() const { return data() + size_; }

 private:
  using Memory = std::unique_ptr<T, detail::FreeAligned>;

  void reallocate(std::size_t capacity) {
    Memory grown(
        static_cast<T*>(detail::allocate_aligned(capacity * sizeof(T) + 2 * vector_bytes)));
    if (data_) std::copy_n(data(), size_, grown.get());
    data_ = std::move(grown);
    capacity_ = capacity;
  }

  Memory data_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace doppio
