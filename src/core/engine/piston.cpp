#include "engine/piston.hpp"

#include <cmath>

namespace doppio {

void kick_piston(PistonState& piston, Barostat const& barostat, Laws const& laws, double kinetic,
                 HalfStep half) {
  double const dt = laws.time_step;
  double const pressure = (kinetic + piston.virial) / (norm2(laws.coupled) * laws.box.volume());
  Noise const noise(laws.npt.seed, NoiseStream::piston, laws.clock.npt_counter);
  double const xi = noise.uniform(static_cast<ParticleId>(half)).x;
  double force = pressure - barostat.pressure;
  // The kT, which MTK estimates from the velocities, makes the measure dV and not dV / V.
  if (barostat.moves_strain)
    force = norm2(laws.coupled) * (laws.box.volume() * force + laws.npt.kT);
  double const mass = barostat.piston_mass;
  piston.momentum += force * dt / 2 + bath_impulse(laws.npt.kT, laws.npt.gammav, mass, dt,
                                                   piston.momentum / mass, xi);
}

Rescaling move_piston(PistonState& piston, Barostat const& barostat, Laws const& laws, double range,
                      FaultLog& faults) {
  double const axes = norm2(laws.coupled);
  double const move = piston.momentum * laws.time_step / barostat.piston_mass;
  double const growth = barostat.moves_strain ? std::expm1(axes * move) : move / laws.box.volume();
  double const scale = std::pow(1 + growth, 1 / axes);
  Box next = laws.box;
  double last_coupled = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (barostat.coupled[axis]) last_coupled = next.edges[axis] *= scale;
  }
  for (int axis = 0; barostat.cubic_box && axis < 3; ++axis) {
    if (!barostat.coupled[axis]) next.edges[axis] = last_coupled;
  }
  if (growth > -1 && std::isfinite(next.volume()) && range <= next.unique_range()) {
    double const drift =
        barostat.moves_strain ? 1 / std::sqrt(scale) : std::pow(1 + growth / 2, -2 / axes);
    return {.edges = next.edges, .scale = scale, .drift = drift};
  }
  faults.report({.kind = FaultKind::collapsed_box});
  piston.momentum = 0;
  return {.edges = laws.box.edges};
}

}  // namespace doppio
