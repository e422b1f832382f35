#pragma once

#include "base/portable.hpp"
#include "base/vector.hpp"

#include <cmath>

namespace doppio {

/// F = -gamma v + sqrt(24 kT gamma / dt) xi along each axis, with xi uniform on (-1/2, 1/2).
struct LangevinForce {
  Vec3d friction, amplitude;

  LangevinForce() = default;
  DOPPIO_PORTABLE LangevinForce(double kT, Vec3d const& gamma, double time_step) : friction(gamma) {
    for (int axis = 0; axis < 3; ++axis) {
      amplitude[axis] = std::sqrt(24 * kT * gamma[axis] / time_step);
    }
  }

  DOPPIO_PORTABLE Vec3d operator()(Vec3d const& velocity, Vec3d const& xi) const {
    return {amplitude.x * xi.x - friction.x * velocity.x,
            amplitude.y * xi.y - friction.y * velocity.y,
            amplitude.z * xi.z - friction.z * velocity.z};
  }

  bool operator==(LangevinForce const&) const = default;
};

/// The impulse of friction and noise in half a step of NpT. The factor with the mass, which is near
/// 1, gives a free particle the temperature kT at any time step.
DOPPIO_PORTABLE inline double bath_impulse(double kT, double gamma, double mass, double time_step,
                                           double velocity, double xi) {
  double const drag = gamma * time_step / 2;
  return std::sqrt(24 * kT * drag * std::fmax(1 - drag / (2 * mass), 0.0)) * xi - drag * velocity;
}

/// Scales a finite force down to the norm `cap`, which is positive.
DOPPIO_PORTABLE inline Vec3d capped(Vec3d const& force, double cap) {
  double const norm = std::sqrt(norm2(force));
  return norm > cap ? (cap / norm) * force : force;
}

/// Moves each free coordinate down its force, until all forces are below `f_max`.
struct SteepestDescent {
  double f_max = 0, gamma = 0, max_displacement = 0;

  DOPPIO_PORTABLE double displacement(double force) const {
    return std::fmax(-max_displacement, std::fmin(gamma * force, max_displacement));
  }

  bool operator==(SteepestDescent const&) const = default;
};

}  // namespace doppio
