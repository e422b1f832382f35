#pragma once

#include "base/limits.hpp"
#include "base/portable.hpp"
#include "physics/bonded_geometry.hpp"
#include "state/bond.hpp"

#include <cstdint>

namespace doppio {

/// A bond, an angle or a dihedral as one of its members sees it. A device reads it in one load.
struct alignas(16) BondedEntry {
  /// The other members, the holder first; `not_found` beyond them.
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): read on the device
  Index others[Bond::most_partners];
  std::uint32_t slot_and_member;

  DOPPIO_PORTABLE static std::uint32_t pack(Index slot, int member) {
    return static_cast<std::uint32_t>(slot) << 2U | static_cast<std::uint32_t>(member);
  }

  /// Of the potential, in the BondTable.
  DOPPIO_PORTABLE Index slot() const { return static_cast<Index>(slot_and_member >> 2U); }
  /// Which member sees it: 0 for the holder, and from 1 on its partners.
  DOPPIO_PORTABLE int member() const { return static_cast<int>(slot_and_member & 3U); }
  DOPPIO_PORTABLE bool is_held() const { return member() == 0; }
  DOPPIO_PORTABLE BondedKind kind() const {
    if (others[1] == not_found) return BondedKind::bond;
    return others[2] == not_found ? BondedKind::angle : BondedKind::dihedral;
  }

  /// The index of member `wanted`, given that of the member which sees the entry.
  DOPPIO_FORMULA Index index_of(int wanted, Index own) const {
    if (wanted == member()) return own;
    int const place = wanted < member() ? wanted : wanted - 1;
    return place == 0 ? others[0] : place == 1 ? others[1] : others[2];
  }
};

/// The TermValue of an entry in the row of particle `own`, whose share of the force is
/// `force_on(entry.member())`. `arm(from, to)` is the shortest vector between the particles with
/// these indices, in float or double. All members ask for the same arms, so their forces cancel.
template <class Formula, class Arm>
DOPPIO_FORMULA auto evaluate_term(BondedEntry const& entry, Index own, Formula const& formula,
                                  Arm const& arm) {
  Index const holder = entry.index_of(0, own);
  Index const first = entry.index_of(1, own);
  if constexpr (partners_of<Formula> == 1) {
    return bond_value(formula, arm(holder, first));
  } else if constexpr (partners_of<Formula> == 2) {
    return angle_value(formula, arm(holder, first), arm(holder, entry.index_of(2, own)));
  } else {
    Index const second = entry.index_of(2, own);
    return dihedral_value(formula, arm(first, holder), arm(holder, second),
                          arm(second, entry.index_of(3, own)));
  }
}

}  // namespace doppio
