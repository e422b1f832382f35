#include "engine/laws.hpp"

#include <cmath>

namespace doppio {
namespace {

Equation usual_equation(Dynamics const& dynamics) {
  if (dynamics.descent) return Equation::descent;
  if (dynamics.barostat) return Equation::npt;
  if (dynamics.is_overdamped) return Equation::brownian;
  return dynamics.langevin ? Equation::langevin : Equation::newton;
}

}  // namespace

Laws::Laws(Dynamics const& dynamics, Box const& present_box, Clock const& present_clock)
    : box(present_box),
      time(present_clock.time),
      time_step(dynamics.time_step),
      force_cap(dynamics.force_cap),
      kick_time(dynamics.is_single_stage ? time_step : time_step / 2),
      usual(usual_equation(dynamics)),
      descent(dynamics.descent.value_or(SteepestDescent())),
      has_langevin(dynamics.langevin.has_value()),
      langevin(dynamics.langevin.value_or(Langevin())),
      brownian(dynamics.brownian.value_or(Langevin())),
      npt(dynamics.npt.value_or(NptThermostat())),
      bond_seed(dynamics.bond_seed.value_or(0)),
      clock(present_clock),
      site_rule(dynamics.site_rule),
      has_faces(dynamics.faces.has_walls() || dynamics.faces.resets()),
      faces(dynamics.faces) {
  for (int axis = 0; dynamics.barostat && axis < 3; ++axis)
    coupled[axis] = dynamics.barostat->coupled[axis] ? 1 : 0;
  if (dynamics.dpd && time_step > 0) {
    dpd = {.active = true,
           .noise = Noise(dynamics.dpd->seed, NoiseStream::dpd_pair, clock.dpd_counter),
           .scale = std::sqrt(24 * dynamics.dpd->kT / time_step)};
    surface_noise = Noise(dynamics.dpd->seed, NoiseStream::dpd_surface, clock.dpd_counter);
  }
  if (dynamics.shear) next_offset = dynamics.shear->at(time).offset;
}

}  // namespace doppio
