#pragma once

// What ties one particle to another beside a potential: virtual sites, rigid and thermalized bonds.

#include "engine/body_motion.hpp"
#include "physics/potentials.hpp"

#include <cmath>

namespace doppio {

/// From the reference to the site.
DOPPIO_FORMULA Vec3d site_arm(Body const& site, Body const& reference) {
  Quaternion const direction =
      reference.orientation() * site.quaternion(site.columns.site_direction);
  return site.columns.site_distance.value_or(site.row, 0) * direction.director();
}

/// The site stays in the image where it is stored, so that it does not jump out of its lists.
DOPPIO_FORMULA void place_site(Body& site, Body const& reference, Laws const& laws) {
  Box const& box = laws.box;
  Vec3d const arm = site_arm(site, reference);
  Vec3d const place = reference.position + arm;
  Vec3d const lag = site.position - place;
  Vec3d const straight =
      lag - along_axis(box.shear.along, box.layers_across(lag) * box.shear.offset);
  Vec3d turns;
  for (int axis = 0; axis < 3; ++axis) {
    if (box.periodic[axis]) turns[axis] = std::rint(straight[axis] / box.edges[axis]);
    site.columns.image(site.row, axis) =
        reference.columns.image(reference.row, axis) - static_cast<std::int32_t>(turns[axis]);
  }
  Vec3d const before = site.position;
  site.position = place + box.translation(turns);
  count_crossings(site, laws, before);

  double const layers =
      box.layer_of(site.position) - box.layer_of(reference.position) - turns[box.shear.normal];
  site.velocity = reference.velocity +
                  cross(reference.orientation().to_lab(reference.spin()), arm) -
                  along_axis(box.shear.along, layers * box.shear.velocity);
  if (laws.site_rule == SiteRule::position_and_orientation) {
    site.set_orientation(reference.orientation() * site.quaternion(site.columns.site_orientation));
  }
}

/// Returns what the site adds to the virial on the piston.
DOPPIO_FORMULA double pass_force(Body const& site, Body const& reference, Laws const& laws) {
  Vec3d const arm = site_arm(site, reference);
  reference.add_force(site.force());
  reference.add_torque(cross(arm, site.force()) + site.torque());
  return -dot(masked(laws.coupled, arm), site.force());
}

/// On `own`. Centre and distance get independent noise: a shared one would correlate them, and so
/// give the two particles different temperatures. `slot` tells apart the bonds of one pair.
DOPPIO_FORMULA Vec3d thermalized_force(ThermalizedBond const& bond, Index slot, Body const& own,
                                       Body const& other, Laws const& laws) {
  bool const is_first = own.id() < other.id();
  auto const xi = [&](NoiseStream stream) {
    Noise const noise(laws.bond_seed + (std::uint64_t{1} << 40U) * slot, stream,
                      laws.clock.bond_counter);
    return is_first ? noise.uniform(own.id(), other.id()) : noise.uniform(other.id(), own.id());
  };
  double const total = own.mass() + other.mass();
  double const reduced = own.mass() * other.mass() / total;
  Vec3d const relative =
      laws.box.relative_velocity(own.position, own.velocity, other.position, other.velocity);
  Vec3d const of_centre = own.velocity - (other.mass() / total) * relative;
  double const centre_noise =
      std::sqrt(24 * total * bond.gamma_com * bond.temp_com / laws.time_step);
  double const distance_noise =
      std::sqrt(24 * reduced * bond.gamma_distance * bond.temp_distance / laws.time_step);
  return (own.mass() / total) *
             (centre_noise * xi(NoiseStream::bond_centre) - bond.gamma_com * of_centre) +
         (is_first ? distance_noise : -distance_noise) * xi(NoiseStream::bond_distance) -
         bond.gamma_distance * relative;
}

enum class RigidStage : std::uint8_t { positions, velocities };

/// What one rigid bond asks of one of its ends in a sweep of RATTLE.
struct Correction {
  Vec3d change;
  double size = 0;  ///< half the sum of m change^2 over both ends
  bool is_unmet = false;
};

/// What RATTLE weighs a particle by, and calls m. Overdamped motion knows only the friction, of
/// which this takes the mean over the axes. Times the time step, it compares with a mass.
DOPPIO_FORMULA double sluggishness(Body const& body, Laws const& laws) {
  if (laws.translation(body) != Equation::brownian) return body.mass();
  return laws.time_step * dot(friction(body, body.columns.gamma, laws.brownian.gamma), {1, 1, 1}) /
         3;
}

/// The sums of a sweep. `wish` is the sum of a particle's Corrections, and `course` what it has
/// followed in the sweep before.
struct RigidSums {
  double unmet = 0, size = 0, wish2 = 0, wish_course = 0;

  DOPPIO_FORMULA void add(Correction const& correction) {
    unmet += correction.is_unmet ? 1 : 0;
    size += correction.size;
  }
  DOPPIO_FORMULA void add(Body const& body, Laws const& laws, Vec3d const& wish,
                          Vec3d const& course) {
    wish2 += sluggishness(body, laws) * norm2(wish);
    wish_course += sluggishness(body, laws) * dot(wish, course);
  }
};

DOPPIO_FORMULA Vec3d mobility(Body const& body, Laws const& laws) {
  return laws.translation(body) == Equation::none ? Vec3d()
                                                  : (1 / sluggishness(body, laws)) * body.freedom();
}

/// Whether it moves, and not by its velocity.
DOPPIO_FORMULA bool creeps(Body const& body, Laws const& laws) {
  Equation const equation = laws.translation(body);
  return equation != Equation::none && !has_inertia(equation) && norm2(body.freedom()) > 0;
}

/// Positions change along the bond as it was before the drift. That needs no memory: since a
/// correction also enters the velocities, r - v dt stays what it was.
DOPPIO_FORMULA Correction rigid_correction(RigidBond const& bond, RigidStage stage, Body const& own,
                                           Body const& other, Laws const& laws) {
  Vec3d const both = mobility(own, laws) + mobility(other, laws);
  bool const moves = stage == RigidStage::positions;
  bool const one_creeps = creeps(own, laws) || creeps(other, laws);
  if (norm2(both) == 0 || (one_creeps && !moves)) return {};
  Vec3d const d = laws.box.minimum_image(own.position - other.position);
  Vec3d const u = laws.box.relative_velocity(own.position, true_velocity(own, laws), other.position,
                                             true_velocity(other, laws));
  Vec3d const direction = moves && !one_creeps ? d - laws.time_step * u : d;
  double const length2 = bond.r * bond.r;
  double const error = moves ? (norm2(d) - length2) / 2 : dot(u, d);
  double const violation = std::fabs(error) / (moves ? bond.ptol * length2 : bond.vtol);
  double const response = dot(d, times(both, direction));
  if (!(response > 0) || !std::isfinite(violation)) return {.is_unmet = !(violation <= 1)};

  double multiplier = -error / response;
  // Far from the solution the linear estimate would throw the particles about.
  double const reach = std::fabs(multiplier) * norm(times(both, direction));
  if (moves && reach > bond.r) multiplier *= bond.r / reach;
  return {multiplier * times(mobility(own, laws), direction),
          0.5 * multiplier * multiplier * dot(direction, times(both, direction)), violation > 1};
}

DOPPIO_FORMULA void apply_correction(Body& body, RigidStage stage, Vec3d const& change,
                                     Laws const& laws) {
  if (stage == RigidStage::velocities) {
    body.velocity += change;
    return;
  }
  if (has_inertia(laws.translation(body))) body.velocity += (1 / laws.time_step) * change;
  Vec3d const before = body.position;
  body.displace(laws.box, change);
  count_crossings(body, laws, before);
}

/// Runs the sweeps, as conjugate gradients. In each, all bonds see the same state, so the result
/// depends neither on their order nor on the ranks.
///
/// `survey(is_last)` finds the wishes, and returns the sums of all ranks. In the last sweep it also
/// reports the bonds that are not met. `correct(memory, stride)` sets each course to
/// wish + memory course, and applies `stride` times that. All courses start as zero.
template <class Look, class Correct> void relax_rigid_bonds(Look survey, Correct correct) {
  // The equations are only nearly linear, and may have no solution.
  constexpr int sweeps_between_restarts = 64;
  constexpr double longest_stride = 1e3;
  constexpr double tolerated_growth = 1e2;

  double least_size = HUGE_VAL;
  double last_size = HUGE_VAL;
  double course2 = 0;
  for (int sweep = 0; sweep <= limits::rigid_sweeps; ++sweep) {
    RigidSums const sums = survey(sweep == limits::rigid_sweeps);
    if (sums.unmet == 0 || sweep == limits::rigid_sweeps) return;
    bool const is_lost = sums.size > tolerated_growth * least_size;
    bool const restarts = is_lost || sweep % sweeps_between_restarts == 0 || last_size == 0;
    double const memory = restarts ? 0 : sums.size / last_size;
    course2 = sums.wish2 + memory * (2 * sums.wish_course + memory * course2);
    double const stride = course2 > 0 ? sums.size / course2 : 0;
    correct(memory, std::fmin(stride, is_lost ? 1 : longest_stride));
    last_size = stride > longest_stride || is_lost ? 0 : sums.size;
    least_size = std::fmin(least_size, sums.size);
  }
}

}  // namespace doppio
