#include "host/scalar/particle_loop.hpp"

#include "base/noise.hpp"
#include "physics/motion.hpp"

#include <algorithm>
#include <cmath>

namespace doppio::host {
namespace {

/// `vector` without its components along the fixed axes of particle i.
Vec3d along_free_axes(Block const& block, std::size_t i, Vec3d vector) {
  for (int axis = 0; block.fixed && axis < 3; ++axis) {
    if (block.fixed(i, axis) != 0) vector[axis] = 0;
  }
  return vector;
}

}  // namespace

void ScalarParticleLoop::kick(Block const& block) const {
  double const half_step = 0.5 * block.state.dynamics->time_step;
  for (std::size_t i = block.begin; i < block.end; ++i) {
    Vec3d const force = along_free_axes(block, i, block.force.vector(i));
    block.velocity.add(i, (half_step / block.mass.value_or(i, 1)) * force);
  }
}

void ScalarParticleLoop::drift(Block const& block, FaultLog& faults) const {
  double const time_step = block.state.dynamics->time_step;
  for (std::size_t i = block.begin; i < block.end; ++i) {
    Vec3d const move = time_step * along_free_axes(block, i, block.velocity.vector(i));
    if (block.state.box->allows_step(move)) {
      block.position.add(i, move);
    } else {
      block.velocity.set(i, {});
      faults.report({.kind = FaultKind::runaway, .particle = block.id(i)});
    }
  }
}

double ScalarParticleLoop::descend(Block const& block) const {
  SteepestDescent const descent = block.state.dynamics->descent.value_or(SteepestDescent());
  double largest2 = 0;
  for (std::size_t i = block.begin; i < block.end; ++i) {
    Vec3d const force = along_free_axes(block, i, block.force.vector(i));
    largest2 = std::max(largest2, norm2(force));
    for (int axis = 0; axis < 3; ++axis)
      block.position(i, axis) += descent.displacement(force[axis]);
  }
  return std::sqrt(largest2);
}

void ScalarParticleLoop::add_external_forces(Block const& block) const {
  for (std::size_t i = block.begin; i < block.end; ++i) {
    block.force.add(i, block.external_force.vector(i));
  }
}

void ScalarParticleLoop::add_thermostat(Block const& block) const {
  Dynamics const& dynamics = *block.state.dynamics;
  Langevin const bath = dynamics.langevin.value_or(Langevin());
  LangevinForce const langevin(bath.kT, bath.gamma, dynamics.time_step);
  Noise const noise(bath.seed, NoiseStream::langevin_force, block.state.clock->langevin_counter);
  for (std::size_t i = block.begin; i < block.end; ++i) {
    block.force.add(i, langevin(block.velocity.vector(i), noise.uniform(block.id(i))));
  }
}

void ScalarParticleLoop::limit_forces(Block const& block, FaultLog& faults) const {
  double const cap = block.state.dynamics->force_cap;
  for (std::size_t i = block.begin; i < block.end; ++i) {
    Vec3d const force = block.force.vector(i);
    if (!std::isfinite(norm2(force))) {
      block.force.set(i, {});
      faults.report({.kind = FaultKind::infinite_force, .particle = block.id(i)});
    } else if (cap > 0) {
      block.force.set(i, capped(force, cap));
    }
  }
}

}  // namespace doppio::host
