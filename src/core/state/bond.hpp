#pragma once

#include "base/limits.hpp"
#include "base/portable.hpp"

#include <cstdint>

namespace doppio {

/// The values are the numbers of partners.
enum class BondedKind : std::uint8_t { bond = 1, angle = 2, dihedral = 3 };

struct BondedKinds {
  bool bonds = false, angles = false, dihedrals = false;

  static BondedKinds only(BondedKind kind) {
    return {kind == BondedKind::bond, kind == BondedKind::angle, kind == BondedKind::dihedral};
  }

  DOPPIO_PORTABLE bool contains(BondedKind kind) const {
    return kind == BondedKind::bond ? bonds : kind == BondedKind::angle ? angles : dihedrals;
  }
  bool any() const { return bonds || angles || dihedrals; }

  bool operator==(BondedKinds const&) const = default;
};

/// One bond. Every member keeps a copy and works out its own force, so that no force is scattered.
struct Bond {
  static constexpr int most_partners = 3;

  int id = -1;  ///< in the BondTable
  ParticleId holder = no_particle;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): read on the device
  ParticleId partners[most_partners] = {no_particle, no_particle, no_particle};

  DOPPIO_PORTABLE int partner_count() const {
    int count = 0;
    while (count < most_partners && partners[count] != no_particle) ++count;
    return count;
  }

  DOPPIO_PORTABLE BondedKind kind() const { return static_cast<BondedKind>(partner_count()); }

  /// Of a bond between two particles.
  DOPPIO_PORTABLE ParticleId other_end(ParticleId member) const {
    return member == holder ? partners[0] : holder;
  }

  /// The holder first.
  template <class Visit> void for_each_member(Visit visit) const {
    visit(holder);
    for (int k = 0; k < partner_count(); ++k) visit(partners[k]);
  }

  bool operator==(Bond const&) const = default;
};

}  // namespace doppio
