#pragma once

#include "engine/arena.hpp"
#include "engine/body.hpp"
#include "engine/laws.hpp"
#include "engine/pair_lookup.hpp"
#include "physics/pair_geometry.hpp"
#include "state/constraints.hpp"

#include <cmath>

namespace doppio {

/// A particle at a Surface.
struct Contact {
  double distance = HUGE_VAL;  ///< signed; infinite if their types do not interact
  double energy = 0;
  Vec3d force, torque;
  double normal_force = 0;
  bool violates = false;
};

/// The Constraints as flat arrays, on host or device.
struct Surroundings {
  PairLookup pairs;
  Shapes<AnyOf> const* shapes;
  Surface const* surfaces;
  ExternalFields<AnyOf> const* fields;
  int surface_count, field_count;

  static Surroundings place(Constraints const& constraints, PairLookup const& pairs, Arena& arena);

  DOPPIO_FORMULA Nearest nearest(Surface const& surface, Vec3d const& point) const {
    Nearest best{HUGE_VAL, {}};
    for (int k = surface.first_shape; k < surface.first_shape + surface.shapes; ++k) {
      shapes[k].visit([&](auto const& shape) {
        Nearest const own = shape(point);
        if (own.distance < best.distance) best = own;
      });
    }
    return best;
  }

  DOPPIO_FORMULA Contact contact(Surface const& surface, Body const& body, Laws const& laws) const {
    PairEntry const entry =
        pairs.between(pairs.class_of(body.type()), pairs.class_of(surface.type));
    if (entry.count == 0) return {};
    Nearest const seen = nearest(surface, laws.box.folded(body.position));
    Contact contact{.distance = seen.distance,
                    .violates = seen.distance <= 0 && !surface.penetrable};
    double const r = std::fabs(seen.distance);
    if (contact.violates || r == 0 || r >= entry.range ||
        (seen.distance < 0 && surface.only_positive))
      return contact;

    Radial<double> const value = pairs.radial(entry, r, PropertyPair<>{body.properties(), {}});
    contact.energy = value.energy;
    contact.force = (value.force / r) * seen.vector;
    pairs.for_each(entry, [&]<class Formula>(Formula const& formula) {
      if constexpr (std::is_same_v<Formula, Dpd>) {
        if (!laws.dpd.active) return;
        contact.force +=
            dpd_force(formula, seen.vector, body.velocity - surface.velocity,
                      laws.surface_noise.uniform(body.id(), surface.place), laws.dpd.scale);
      } else if constexpr (std::is_same_v<Formula, GayBerne>) {
        OrientedPair const pair =
            oriented_pair(formula, seen.vector, body.orientation().director(), {0, 0, 1});
        contact.energy += pair.energy;
        contact.force += pair.force;
        contact.torque += pair.torque;
      }
    });
    if (seen.distance > 0) contact.normal_force = dot(contact.force, seen.vector) / r;
    return contact;
  }

  /// Adds force and torque to the particle, and returns the contact.
  DOPPIO_FORMULA Contact touch(Surface const& surface, Body const& body, Laws const& laws) const {
    Contact const found = contact(surface, body, laws);
    if (norm2(found.force) != 0) body.add_force(found.force);
    if (norm2(found.torque) != 0) body.add_torque(found.torque);
    return found;
  }

  /// The sum of all fields.
  DOPPIO_FORMULA FieldValue field(Body const& body, Laws const& laws) const {
    FieldProbe const probe{laws.box.folded(body.position),
                           body.velocity,
                           body.mass(),
                           body.columns.charge.value_or(body.row, 0),
                           laws.time,
                           body.id()};
    FieldValue sum;
    for (int k = 0; k < field_count; ++k) {
      fields[k].visit([&](auto const& formula) {
        FieldValue const own = formula(probe);
        sum.force += own.force;
        sum.energy += own.energy;
      });
    }
    return sum;
  }
};

/// The Surroundings of a State on the host.
class HostSurroundings {
 public:
  /// Made anew if the constraints or the pair potentials have changed.
  Surroundings const& of(State const& state);

 private:
  HostArena arena_;
  Surroundings view_{};
  std::optional<Revision> current_at_;
};

}  // namespace doppio
