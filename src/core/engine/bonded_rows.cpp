#include "engine/bonded_rows.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

namespace doppio {
namespace {

auto place_in_row(Bond const& bond) {
  return std::tie(bond.holder, bond.partners[0], bond.id, bond.partners[1], bond.partners[2]);
}

}  // namespace

void BondedRows::build(Particles const& particles, BondTable const& table, BondedKinds kinds,
                       IndexOf const& index_of) {
  row_starts_.assign(1, 0);
  entries_.clear();
  standing_faults_ = {};
  auto const id = particles.read(column::id);
  auto const rows = particles.read(column::bond_row);
  auto const is_chosen = [&](Bond const& bond) { return kinds.contains(bond.kind()); };
  // The pool is read in sequence, which is far quicker than row by row.
  if (std::ranges::none_of(particles.bond_pool().entries(), is_chosen)) {
    row_starts_.resize(particles.size() + 1);
    return;
  }
  std::vector<Bond> chosen;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    chosen.clear();
    std::ranges::copy_if(particles.bond_pool().row(rows, i), std::back_inserter(chosen), is_chosen);
    std::ranges::sort(chosen, {}, place_in_row);
    for (Bond const& bond : chosen) add_entry(bond, id(i), table, index_of);
    row_starts_.push_back(static_cast<Index>(entries_.size()));
  }
}

void BondedRows::add_entry(Bond const& bond, ParticleId own, BondTable const& table,
                           IndexOf const& index_of) {
  BondedEntry entry{.others = {not_found, not_found, not_found}, .slot_and_member = 0};
  int others = 0;
  int member = 0;
  ParticleId missing = no_particle;
  bond.for_each_member([&](ParticleId id) {
    if (id == own) {
      member = others;
      return;
    }
    Index const index = index_of(id);
    entry.others[others++] = index;
    if (index == not_found) missing = id;
  });
  Index const slot = table.slot_of(bond);
  if (missing == no_particle && slot != not_found) {
    entry.slot_and_member = BondedEntry::pack(slot, member);
    entries_.push_back(entry);
  } else if (own == bond.holder && missing == no_particle) {
    standing_faults_.report(fault_of(FaultKind::undefined_bond, bond));
  } else if (own == bond.holder) {
    Bond missing_first = bond;
    std::swap(missing_first.partners[0], *std::ranges::find(missing_first.partners, missing));
    standing_faults_.report(fault_of(FaultKind::missing_partner, missing_first));
  }
}

Fault fault_of(FaultKind kind, Bond const& bond) {
  return {.kind = kind,
          .particle = bond.holder,
          .partner = bond.partners[0],
          .bond = bond.id,
          .second_partner = bond.partners[1],
          .third_partner = bond.partners[2]};
}

Fault fault_of(FaultKind kind, BondedEntry const& entry, Index own, BondTable const& table,
               BondedRows::IdOf const& id_of) {
  Bond bond{.id = table.entries()[entry.slot()].id, .holder = id_of(entry.index_of(0, own))};
  for (int k = 0; k < Bond::most_partners && entry.others[k] != not_found; ++k) {
    bond.partners[k] = id_of(entry.index_of(k + 1, own));
  }
  return fault_of(kind, bond);
}

}  // namespace doppio
