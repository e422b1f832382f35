#pragma once

#include "base/portable.hpp"

#include <cmath>

namespace doppio {

template <class T> struct Vec3 {
  T x{}, y{}, z{};

  DOPPIO_PORTABLE constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  DOPPIO_PORTABLE constexpr T const& operator[](int axis) const {
    return axis == 0 ? x : axis == 1 ? y : z;
  }

  DOPPIO_PORTABLE constexpr Vec3& operator+=(Vec3 const& other) { return *this = *this + other; }
  DOPPIO_PORTABLE constexpr Vec3& operator-=(Vec3 const& other) { return *this = *this - other; }

  DOPPIO_PORTABLE friend constexpr Vec3 operator+(Vec3 const& a, Vec3 const& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }
  DOPPIO_PORTABLE friend constexpr Vec3 operator-(Vec3 const& a, Vec3 const& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }
  DOPPIO_PORTABLE constexpr Vec3 operator-() const { return {-x, -y, -z}; }
  DOPPIO_PORTABLE friend constexpr Vec3 operator*(T factor, Vec3 const& a) {
    return {factor * a.x, factor * a.y, factor * a.z};
  }
  DOPPIO_PORTABLE friend constexpr bool operator==(Vec3 const& a, Vec3 const& b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
  }
};

template <class T> DOPPIO_PORTABLE constexpr T dot(Vec3<T> const& a, Vec3<T> const& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T> DOPPIO_PORTABLE constexpr T norm2(Vec3<T> const& a) { return dot(a, a); }

template <class T> DOPPIO_PORTABLE constexpr Vec3<T> cross(Vec3<T> const& a, Vec3<T> const& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

using Vec3d = Vec3<double>;
using Vec3i = Vec3<int>;

DOPPIO_PORTABLE inline double norm(Vec3d const& a) { return std::sqrt(norm2(a)); }
DOPPIO_PORTABLE inline Vec3d unit(Vec3d const& a) { return (1 / norm(a)) * a; }

// Component by component.
DOPPIO_PORTABLE inline Vec3d times(Vec3d const& a, Vec3d const& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}
DOPPIO_PORTABLE inline Vec3d over(Vec3d const& a, Vec3d const& b) {
  return {a.x / b.x, a.y / b.y, a.z / b.z};
}
DOPPIO_PORTABLE inline Vec3d roots(Vec3d const& a) {
  return {std::sqrt(a.x), std::sqrt(a.y), std::sqrt(a.z)};
}

/// A vector of this length along one axis.
DOPPIO_PORTABLE inline Vec3d along_axis(int axis, double length) {
  return {axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0};
}

}  // namespace doppio
