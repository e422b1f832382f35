#pragma once

#include "cuda/device_state.hpp"

namespace doppio::cuda {

/// Adding this to a double below 2^51 rounds it to an integer, which lands in the low bits.
inline constexpr double integer_rounder = 0x1.8p52;

__device__ inline unsigned to_counts(double coordinate, double per_period) {
  double const whole_periods = rint(coordinate * per_period);
  double const fraction = fma(coordinate, per_period, -whole_periods);
  return __double2loint(fma(fraction, 0x1p32, integer_rounder));
}

/// A position on the Lattice, with `extra` in the fourth word.
__device__ inline uint4 to_compact(Lattice const& lattice, Vec3d const& position, unsigned extra) {
  return {to_counts(position.x, lattice.per_period.x), to_counts(position.y, lattice.per_period.y),
          to_counts(position.z, lattice.per_period.z), extra};
}

/// From b to a.
__device__ inline Vec3<float> separation(Vec3<float> const& unit, uint4 a, uint4 b) {
  auto const counts = [](unsigned difference) {
    return __int2float_rn(static_cast<int>(difference));
  };
  return {unit.x * counts(a.x - b.x), unit.y * counts(a.y - b.y), unit.z * counts(a.z - b.z)};
}
__device__ inline Vec3<float> separation(Lattice const& lattice, uint4 a, uint4 b) {
  return separation(lattice.unit, a, b);
}

/// The minimum image from b to a, without a branch or a division.
template <bool may_shear = true>
__device__ inline Vec3d separation(DeviceState const& state, Vec3d const& a, Vec3d const& b) {
  Vec3d difference = a - b;
  if (Shear const& shear = state.box.shear; may_shear && shear.active) {
    double const layers =
        rint(dot(difference, along_axis(shear.normal, state.per_edge[shear.normal])));
    difference -= along_axis(shear.along, layers * shear.offset);
  }
  for (int axis = 0; axis < 3; ++axis) {
    double const turns =
        fma(difference[axis], state.per_edge[axis], integer_rounder) - integer_rounder;
    difference[axis] = fma(-turns, state.box.edges[axis], difference[axis]);
  }
  return difference;
}

/// Another particle as particle i sees it.
template <class Real> struct Neighbor {
  Vec3<Real> separation;  ///< from the other to i
  int type_class;
};

/// Looks from particle i at others: on the Lattice in float, or at the doubles. Only those
/// know of shear.
template <class Real, bool may_shear = true> class Viewpoint;

template <> class Viewpoint<float, false> {
 public:
  __device__ Viewpoint(DeviceState const& state, int side, Index i)
      : lattice_(state.layout.lattice), compact_(state.lists.compact[side]), own_(compact_[i]) {}

  __device__ int type_class() const { return static_cast<int>(own_.w); }

  __device__ Neighbor<float> operator()(unsigned j) const {
    uint4 const other = compact_[j];
    return {separation(lattice_, own_, other), static_cast<int>(other.w)};
  }

 private:
  Lattice const& lattice_;
  uint4 const* compact_;
  uint4 own_;
};

template <bool may_shear> class Viewpoint<double, may_shear> {
 public:
  __device__ Viewpoint(DeviceState const& state, int side, Index i)
      : state_(state),
        classes_(state.lists.classes),
        position_(state.sorted.position[side]),
        own_(position_.vector(i)),
        type_class_(classes_[i]) {}

  __device__ int type_class() const { return type_class_; }

  __device__ Neighbor<double> operator()(unsigned j) const {
    return {separation<may_shear>(state_, own_, position_.vector(j)), classes_[j]};
  }

 private:
  DeviceState const& state_;
  std::uint16_t const* classes_;
  ColumnView<double> position_;
  Vec3d own_;
  int type_class_;
};

template <class To, class From> __device__ Vec3<To> converted(Vec3<From> const& vector) {
  return {static_cast<To>(vector.x), static_cast<To>(vector.y), static_cast<To>(vector.z)};
}

}  // namespace doppio::cuda
