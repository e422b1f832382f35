#pragma once

// The forces and torques on one particle that need no other.

#include "engine/body_motion.hpp"
#include "physics/motion.hpp"

#include <cmath>

namespace doppio {

DOPPIO_FORMULA void add_own_drive(Body const& body) {
  BodyColumns const& columns = body.columns;
  if (columns.external_torque) body.add_torque(columns.external_torque.vector(body.row));
  if (columns.swim_force && columns.pushes_fluid.value_or(body.row, 0) == 0) {
    body.add_force(columns.swim_force(body.row) * body.orientation().director());
  }
}

DOPPIO_FORMULA void add_langevin(Body const& body, Laws const& laws) {
  Langevin const& bath = laws.langevin;
  BodyColumns const& columns = body.columns;
  auto const xi = [&](NoiseStream stream) {
    return Noise(bath.seed, stream, laws.clock.langevin_counter).uniform(body.id());
  };
  bool const is_coupled_site =
      body.is_site() && (bath.acts_on_sites || (body.flags() & propagation::langevin) != 0);

  if (is_coupled_site || laws.translation(body) == Equation::langevin) {
    Vec3d slip = body.velocity - laws.flow(bath, body.position);
    if (columns.swim_speed) slip -= columns.swim_speed(body.row) * body.orientation().director();
    Vec3d const gamma = friction(body, columns.gamma, bath.gamma);
    Quaternion const frame = frame_for(body, gamma);
    LangevinForce const force(bath.kT, gamma, laws.time_step);
    body.add_force(frame.to_lab(force(frame.to_body(slip), xi(NoiseStream::langevin_force))));
  }
  if ((is_coupled_site && body.can_turn()) || laws.rotation(body) == Equation::langevin) {
    LangevinForce const torque(bath.kT, friction(body, columns.gamma_rotation, bath.gamma_rotation),
                               laws.time_step);
    Vec3d const in_body = torque(body.spin(), xi(NoiseStream::langevin_torque));
    body.add_torque(body.orientation().to_lab(masked(body.turning_freedom(), in_body)));
  }
}

template <class Report>
DOPPIO_FORMULA void limit_force(Body const& body, Laws const& laws, Report report) {
  BodyColumns const& columns = body.columns;
  if (!std::isfinite(norm2(body.force()) + norm2(body.torque()))) {
    columns.force.set(body.row, {});
    if (columns.torque) columns.torque.set(body.row, {});
    report(FaultKind::infinite_force);
  } else if (laws.force_cap > 0) {
    columns.force.set(body.row, capped(body.force(), laws.force_cap));
  }
}

/// The place of a particle's type among the ascending types whose centres are fixed, or -1.
DOPPIO_FORMULA int fixed_centre_of(Body const& body, int const* types, int count) {
  for (int k = 0; k < count && !body.is_site(); ++k) {
    if (types[k] == body.type()) return k;
  }
  return -1;
}

/// `sums` are the net force and the mass of the particles of its type.
DOPPIO_FORMULA void fix_centre(Body const& body, double const* sums) {
  body.add_force((-body.mass() / sums[3]) * Vec3d{sums[0], sums[1], sums[2]});
}

}  // namespace doppio
