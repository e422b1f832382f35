#pragma once

// How one particle moves and turns. `report(kind)` takes its faults.

#include "base/fault.hpp"
#include "engine/body.hpp"
#include "engine/body_faces.hpp"
#include "engine/laws.hpp"

#include <cmath>

namespace doppio {

/// A particle's own friction where that is not negative, else the bath's.
DOPPIO_FORMULA Vec3d friction(Body const& body, ColumnView<double const> own, Vec3d of_bath) {
  for (int axis = 0; own && axis < 3; ++axis) {
    if (own(body.row, axis) >= 0) of_bath[axis] = own(body.row, axis);
  }
  return of_bath;
}

/// An isotropic friction needs no frame, and is then the same with or without an orientation.
DOPPIO_FORMULA Quaternion frame_for(Body const& body, Vec3d const& gamma) {
  return gamma.x == gamma.y && gamma.y == gamma.z ? Quaternion() : body.orientation();
}

/// Unlike a product, this also drops what is not finite.
DOPPIO_FORMULA Vec3d masked(Vec3d const& mask, Vec3d const& vector) {
  return {mask.x != 0 ? vector.x : 0, mask.y != 0 ? vector.y : 0, mask.z != 0 ? vector.z : 0};
}

template <class Report>
DOPPIO_FORMULA void move_by(Body& body, Laws const& laws, Vec3d const& move, Report report) {
  if (laws.box.allows_step(move)) {
    Vec3d const before = body.position;
    body.displace(laws.box, move);
    meet_faces(body, laws, before, report);
  } else {
    body.velocity = {};
    report(FaultKind::runaway);
  }
}

template <class Report>
DOPPIO_FORMULA void turn_by(Body const& body, Vec3d const& angle, Report report) {
  if (std::isfinite(norm2(angle))) {
    body.turn(angle);
  } else {
    body.columns.spin.set(body.row, {});
    report(FaultKind::runaway);
  }
}

DOPPIO_FORMULA bool has_inertia(Equation equation) {
  return equation == Equation::newton || equation == Equation::langevin ||
         equation == Equation::npt;
}

/// A coordinate that is held keeps a velocity, which moves nothing. This leaves that out.
DOPPIO_FORMULA Vec3d true_velocity(Body const& body, Laws const& laws) {
  return laws.translation(body) == Equation::none ? Vec3d() : masked(body.freedom(), body.velocity);
}

/// Half a step of the force, and under the piston also of the friction and noise that go with it.
DOPPIO_FORMULA void kick(Body& body, Laws const& laws, Equation equation, NoiseStream stream) {
  Vec3d impulse = laws.kick_time * body.force();
  if (equation == Equation::npt) {
    NptThermostat const& bath = laws.npt;
    Vec3d const xi = Noise(bath.seed, stream, laws.clock.npt_counter).uniform(body.id());
    auto const along = [&](int axis) {
      return bath_impulse(bath.kT, bath.gamma0, body.mass(), laws.time_step, body.velocity[axis],
                          xi[axis]);
    };
    impulse += masked(laws.coupled, {along(0), along(1), along(2)});
  }
  body.velocity += masked(body.freedom(), (1 / body.mass()) * impulse);
}

/// Half a step of Euler's equations. The torque and the three gyroscopic terms act one after the
/// other, and in reverse in the second half, which makes the step explicit and time-reversible.
DOPPIO_FORMULA void kick_spin(Body const& body, Laws const& laws, bool is_first_half) {
  Vec3d const free = body.turning_freedom();
  Vec3d const inertia = body.inertia();
  Vec3d const rate = masked(free, laws.kick_time * over({1, 1, 1}, inertia));
  Vec3d const push = times(rate, body.orientation().to_body(body.torque()));
  Vec3d spin = masked(free, body.spin());
  if (is_first_half) spin += push;
  for (int turn = 0; turn < 3; ++turn) {
    int const a = is_first_half ? turn : 2 - turn;
    int const b = (a + 1) % 3;
    int const c = (a + 2) % 3;
    spin[a] += rate[a] * (inertia[b] - inertia[c]) * spin[b] * spin[c];
  }
  body.columns.spin.set(body.row, is_first_half ? spin : spin + push);
}

template <class Report> DOPPIO_FORMULA void diffuse(Body& body, Laws const& laws, Report report) {
  Langevin const& bath = laws.brownian;
  auto const normal = [&](NoiseStream stream) {
    return Noise(bath.seed, stream, laws.clock.brownian_counter).normal(body.id());
  };
  Vec3d const gamma = friction(body, body.columns.gamma, bath.gamma);
  Quaternion const frame = frame_for(body, gamma);
  Vec3d const free = body.freedom();
  // Whatever holds a coordinate cancels its force, which would else push a tilted body sideways.
  Vec3d const force = masked(free, body.force());
  Vec3d const drift =
      frame.to_lab(over(frame.to_body(force), gamma)) + laws.flow(bath, body.position);
  Vec3d const hop = frame.to_lab(over(normal(NoiseStream::brownian_move), roots(gamma)));
  Vec3d const thermal = std::sqrt(bath.kT / body.mass()) * normal(NoiseStream::brownian_velocity);
  body.velocity = masked(Vec3d{1, 1, 1} - free, body.velocity) + masked(free, drift + thermal);
  move_by(body, laws,
          masked(free, laws.time_step * drift + std::sqrt(2 * bath.kT * laws.time_step) * hop),
          report);
}

template <class Report>
DOPPIO_FORMULA void diffuse_orientation(Body const& body, Laws const& laws, Report report) {
  Langevin const& bath = laws.brownian;
  auto const normal = [&](NoiseStream stream) {
    return Noise(bath.seed, stream, laws.clock.brownian_counter).normal(body.id());
  };
  Vec3d const gamma = friction(body, body.columns.gamma_rotation, bath.gamma_rotation);
  Vec3d const drift = over(body.orientation().to_body(body.torque()), gamma);
  Vec3d const hop = over(normal(NoiseStream::brownian_turn), roots(gamma));
  Vec3d const thermal =
      std::sqrt(bath.kT) * over(normal(NoiseStream::brownian_spin), roots(body.inertia()));
  Vec3d const free = body.turning_freedom();
  body.columns.spin.set(body.row, masked(free, drift + thermal));
  turn_by(body,
          masked(free, laws.time_step * drift + std::sqrt(2 * bath.kT * laws.time_step) * hop),
          report);
}

/// Returns the norm of the force that it has followed.
DOPPIO_FORMULA double descend(Body& body, Laws const& laws) {
  Vec3d const force = masked(body.freedom(), body.force());
  SteepestDescent const& descent = laws.descent;
  body.position +=
      {descent.displacement(force.x), descent.displacement(force.y), descent.displacement(force.z)};
  return norm(force);
}

/// The same for the torque about the free axes.
DOPPIO_FORMULA double descend_orientation(Body const& body, Laws const& laws) {
  Vec3d const torque = masked(body.turning_freedom(), body.orientation().to_body(body.torque()));
  double const size = norm(torque);
  if (size > 0) body.turn((laws.descent.displacement(size) / size) * torque);
  return size;
}

/// The first half of a step, whatever the particle's equations. Under the piston its drift is left
/// to `follow_box`. Returns the larger of the force and the torque that a descent has followed.
template <class Report>
DOPPIO_FORMULA double propagate(Body& body, Laws const& laws, Report report) {
  if (laws.box.shear.active) body.columns.shear_flag(body.row) = 0;
  double steepest = 0;
  Equation const translation = laws.translation(body);
  if (translation == Equation::descent) {
    Vec3d const before = body.position;
    steepest = descend(body, laws);
    meet_faces(body, laws, before, report);
  } else if (translation == Equation::brownian) {
    diffuse(body, laws, report);
  } else if (translation != Equation::none) {
    kick(body, laws, translation, NoiseStream::npt_first_kick);
    if (translation != Equation::npt)
      move_by(body, laws, laws.time_step * masked(body.freedom(), body.velocity), report);
  }

  Equation const rotation = laws.rotation(body);
  if (rotation == Equation::descent) {
    steepest = std::fmax(steepest, descend_orientation(body, laws));
  } else if (rotation == Equation::brownian) {
    diffuse_orientation(body, laws, report);
  } else if (rotation != Equation::none) {
    kick_spin(body, laws, /*is_first_half=*/true);
    turn_by(body, laws.time_step * body.spin(), report);
  }
  return steepest;
}

/// The drift under the piston. A coordinate that is not scaled keeps its place within its image.
template <class Report>
DOPPIO_FORMULA void follow_box(Body& body, Laws const& laws, Report report) {
  Rescaling const& change = laws.rescaling;
  Vec3d const free = laws.translation(body) == Equation::npt ? body.freedom() : Vec3d();
  Vec3d const scaled = times(free, laws.coupled);
  Vec3d const velocity = masked(free, body.velocity);
  move_by(body, laws, laws.time_step * (velocity + (change.drift - 1) * masked(scaled, velocity)),
          report);
  for (int axis = 0; axis < 3; ++axis) {
    if (scaled[axis] != 0) {
      body.position[axis] *= change.scale;
      body.velocity[axis] /= change.scale;
    } else {
      double const turns = laws.box.fold(body.position[axis], axis).turns;
      body.position[axis] += turns * (change.edges[axis] - laws.box.edges[axis]);
    }
  }
}

/// The second half of a step.
DOPPIO_FORMULA void close_step(Body& body, Laws const& laws) {
  Equation const translation = laws.translation(body);
  if (has_inertia(translation)) kick(body, laws, translation, NoiseStream::npt_second_kick);
  if (has_inertia(laws.rotation(body))) kick_spin(body, laws, /*is_first_half=*/false);
}

/// Carries a position that lies in another image along with it.
DOPPIO_FORMULA void slide(Body& body, Laws const& laws) {
  Shear const& shear = laws.box.shear;
  body.position +=
      along_axis(shear.along, laws.box.layer_of(body.position) * (laws.next_offset - shear.offset));
}

/// Its part in the pressure on the piston: m v^2 along the coupled axes on which it moves.
DOPPIO_FORMULA double piston_impact(Body const& body, Laws const& laws) {
  return body.is_site() ? 0 : body.mass() * norm2(masked(laws.coupled, true_velocity(body, laws)));
}

}  // namespace doppio
