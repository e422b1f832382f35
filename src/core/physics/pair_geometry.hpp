#pragma once

// Turns the pair formulas that need more than a distance into forces and torques. A separation
// leads from the second particle to the first.

#include "base/noise.hpp"
#include "base/vector.hpp"
#include "physics/potentials.hpp"

namespace doppio {

struct OrientedPair {
  double energy = 0;
  Vec3d force, torque;  ///< on the first
  Vec3d other_torque;
};

/// `u` and `w` are the two directors.
DOPPIO_PORTABLE inline OrientedPair oriented_pair(GayBerne const& formula, Vec3d const& separation,
                                                  Vec3d const& u, Vec3d const& w) {
  double const r = norm(separation);
  if (r >= formula.range()) return {};
  Vec3d const n = (1 / r) * separation;
  double const a = dot(n, u);
  double const b = dot(n, w);
  auto const [energy, radial] = formula.at(r, a, b, dot(u, w));
  return {.energy = energy.value,
          .force = radial * n - (energy.by_a / r) * (u - a * n) - (energy.by_b / r) * (w - b * n),
          .torque = cross(energy.by_a * n + energy.by_c * w, u),
          .other_torque = cross(energy.by_b * n + energy.by_c * u, w)};
}

/// The thermostat of DPD in one step.
struct PairBath {
  bool active = false;
  Noise noise;
  double scale = 0;  ///< sqrt(24 kT / dt)

  /// It changes sign with the order of the two, so that their forces cancel.
  DOPPIO_PORTABLE Vec3d xi(ParticleId first, ParticleId second) const {
    return first < second ? noise.uniform(first, second) : -noise.uniform(second, first);
  }
};

/// On the first particle, whose velocity relative to the second is `u`.
DOPPIO_PORTABLE inline Vec3d dpd_force(Dpd const& formula, Vec3d const& separation, Vec3d const& u,
                                       Vec3d const& xi, double scale) {
  double const r = norm(separation);
  if (r == 0) return {};
  Vec3d const n = (1 / r) * separation;
  auto const push = formula.push(r, dot(u, n), dot(xi, n), scale);
  return push.along * n + push.noise * xi - push.drag * u;
}

}  // namespace doppio
