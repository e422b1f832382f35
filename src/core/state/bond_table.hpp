#pragma once

#include "base/limits.hpp"
#include "physics/potentials.hpp"
#include "state/bond.hpp"
#include "state/kept.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace doppio {

/// The registered bond potentials. Ids may have gaps; the engines count them in slots, which do
/// not.
class BondTable {
 public:
  struct Entry {
    int id;
    BondedPotential potential;
    BondedKind kind;
    Kept<BondedPotential> owner;  ///< of the samples that `potential` refers to
  };

  /// Registers or replaces. Particles may hold that id already, so the kind cannot change.
  void set(int id, Kept<BondedPotential> const& potential);
  /// An absent id is ignored.
  void remove(int id);
  void clear() { entries_.clear(); }

  /// By ascending id. An index into this is a slot.
  std::span<Entry const> entries() const { return entries_; }
  /// `not_found` if the id is not registered.
  Index slot_of(int id) const {
    bool const no_gaps = id >= 0 && id < std::ssize(entries_) && entries_[id].id == id;
    return no_gaps ? id : search(id);
  }
  /// Also `not_found` if the id has been removed and then given to another kind of term.
  Index slot_of(Bond const& bond) const {
    Index const slot = slot_of(bond.id);
    return slot != not_found && entries_[slot].kind == bond.kind() ? slot : not_found;
  }
  /// False also if the bond is not registered.
  template <class Kind> bool is(Bond const& bond) const {
    Index const slot = slot_of(bond);
    return slot != not_found && std::holds_alternative<Kind>(entries_[slot].potential);
  }

  template <class Kind> bool has() const {
    return std::ranges::any_of(
        entries_, [](Entry const& entry) { return std::holds_alternative<Kind>(entry.potential); });
  }
  /// Doubled if there is a dihedral, as scripts expect; -1 if there is no bond potential.
  double longest_range() const;

 private:
  Index search(int id) const;

  std::vector<Entry> entries_;
};

}  // namespace doppio
