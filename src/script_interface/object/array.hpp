#pragma once

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <cassert>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <utility>

namespace doppio::script {

enum class Dtype : std::uint8_t { boolean, integer, real };

template <class T>
concept ArrayElement =
    std::same_as<T, bool> || std::same_as<T, std::int64_t> || std::same_as<T, double>;

template <ArrayElement T>
inline constexpr Dtype dtype_of = std::same_as<T, bool>     ? Dtype::boolean
                                  : std::same_as<T, double> ? Dtype::real
                                                            : Dtype::integer;

inline constexpr std::size_t max_dimensions = 4;
using Shape = boost::container::static_vector<std::size_t, max_dimensions>;

/// The shape as NumPy prints it.
std::string to_text(Shape const& shape);

/// A row-major buffer of numbers. Copies of an Array share the buffer.
class Array {
 public:
  /// Allocates a buffer and leaves it uninitialised.
  Array(Dtype dtype, Shape shape);

  /// Refers to the caller's memory, which has to outlive the call that the array is passed to.
  /// An object that wants to keep such an argument must copy the numbers.
  static Array borrow(Dtype dtype, Shape shape, void const* data) {
    return {dtype, std::move(shape), data};
  }

  template <ArrayElement T, class Range> static Array copy_of(Range const& values, Shape shape) {
    Array result(dtype_of<T>, std::move(shape));
    assert(std::size(values) == result.size());
    std::copy(std::begin(values), std::end(values), result.writable<T>().begin());
    return result;
  }

  template <ArrayElement T, class Range> static Array copy_of(Range const& values) {
    return copy_of<T>(values, {std::size(values)});
  }

  Dtype dtype() const { return dtype_; }
  Shape const& shape() const { return shape_; }
  std::size_t size() const;
  std::size_t size_bytes() const { return size() * (dtype_ == Dtype::boolean ? 1 : 8); }
  void const* data() const { return data_; }

  template <ArrayElement T> std::span<T const> elements() const {
    assert(dtype_ == dtype_of<T>);
    return {static_cast<T const*>(data_), size()};
  }

  /// The buffer of an array that owns it.
  void* writable_data() {
    assert(storage_);
    return storage_.get();
  }

  template <ArrayElement T> std::span<T> writable() {
    assert(dtype_ == dtype_of<T>);
    return {static_cast<T*>(writable_data()), size()};
  }

  /// Calls `action` with the elements as a span of their own type.
  template <class Action> decltype(auto) visit(Action&& action) const {
    if (dtype_ == Dtype::boolean) return std::forward<Action>(action)(elements<bool>());
    if (dtype_ == Dtype::integer) return std::forward<Action>(action)(elements<std::int64_t>());
    return std::forward<Action>(action)(elements<double>());
  }

 private:
  Array(Dtype dtype, Shape shape, void const* data)
      : shape_(std::move(shape)), data_(data), dtype_(dtype) {}

  Shape shape_;
  std::shared_ptr<void> storage_;
  void const* data_ = nullptr;
  Dtype dtype_;
};

}  // namespace doppio::script
