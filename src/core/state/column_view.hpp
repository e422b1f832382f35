#pragma once

#include "base/portable.hpp"
#include "base/vector.hpp"

#include <cstddef>
#include <type_traits>

namespace doppio {

/// The values of one column, on host or device: one array per component, `stride` elements apart.
/// It is null if the column does not exist, which means that all particles have the initial value.
template <class T> struct ColumnView {
  using Value = std::remove_const_t<T>;

  T* data = nullptr;
  std::size_t stride = 0;

  DOPPIO_PORTABLE explicit operator bool() const { return data != nullptr; }
  /// Adds const, as a pointer does.
  template <class Const>
    requires std::is_same_v<Const, T const>
  DOPPIO_PORTABLE operator ColumnView<Const>() const {
    return {data, stride};
  }

  DOPPIO_PORTABLE T* component(int axis) const { return data + axis * stride; }
  DOPPIO_PORTABLE T& operator()(std::size_t i, int axis = 0) const { return component(axis)[i]; }

  DOPPIO_PORTABLE Value value_or(std::size_t i, Value initial) const {
    return data != nullptr ? data[i] : initial;
  }

  DOPPIO_PORTABLE Vec3<Value> vector(std::size_t i) const {
    return {(*this)(i, 0), (*this)(i, 1), (*this)(i, 2)};
  }
  DOPPIO_PORTABLE void set(std::size_t i, Vec3<Value> const& value) const {
    for (int axis = 0; axis < 3; ++axis) (*this)(i, axis) = value[axis];
  }
  DOPPIO_PORTABLE void add(std::size_t i, Vec3<Value> const& value) const {
    set(i, vector(i) + value);
  }

  /// The same column from particle `first` on.
  DOPPIO_PORTABLE ColumnView from(std::size_t first) const { return {data + first, stride}; }

  bool operator==(ColumnView const&) const = default;
};

}  // namespace doppio
