#include "state/bond_table.hpp"

#include "base/error.hpp"

#include <algorithm>

namespace doppio {

void BondTable::set(int id, Kept<BondedPotential> const& potential) {
  if (id < 0) fail(ErrorKind::invalid_value, "a bond id must be >= 0, got ", id);
  Entry const entry{id, *potential, static_cast<BondedKind>(partner_count(*potential)), potential};
  auto const place = std::ranges::lower_bound(entries_, id, {}, &Entry::id);
  if (place == entries_.end() || place->id != id) {
    entries_.insert(place, entry);
  } else if (place->potential.index() == potential.index()) {
    *place = entry;
  } else {
    fail(ErrorKind::invalid_value, "bond ", id, " can only be replaced by one of the same class");
  }
}

void BondTable::remove(int id) {
  if (Index const slot = slot_of(id); slot != not_found) entries_.erase(entries_.begin() + slot);
}

Index BondTable::search(int id) const {
  auto const place = std::ranges::lower_bound(entries_, id, {}, &Entry::id);
  if (place == entries_.end() || place->id != id) return not_found;
  return static_cast<Index>(place - entries_.begin());
}

double BondTable::longest_range() const {
  double longest = -1;
  for (Entry const& entry : entries_) longest = std::max(longest, range_of(entry.potential));
  bool const has_dihedral = std::ranges::count(entries_, BondedKind::dihedral, &Entry::kind) > 0;
  return has_dihedral ? 2 * longest : longest;
}

}  // namespace doppio
