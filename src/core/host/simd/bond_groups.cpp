#include "host/simd/bond_groups.hpp"

#include <algorithm>
#include <cstdint>

namespace doppio::host {

namespace {

/// The groups of one slot.
enum Members : std::uint8_t { both_here, holder_here, partner_here, groups_per_slot };

}  // namespace

void BondGroups::build(State const& state, Particles const& partners) {
  BondTable const& table = *state.bond_table;
  unusable_ = {};
  groups_.resize(groups_per_slot * table.entries().size());
  for (Index k = 0; k < std::ssize(groups_); ++k) {
    groups_[k].slot = k / groups_per_slot;
    groups_[k].holder_is_here = k % groups_per_slot != partner_here;
    groups_[k].partner_is_here = k % groups_per_slot != holder_here;
    groups_[k].holders.clear();
    groups_[k].partners.clear();
  }

  Particles const& owned = state.particles;
  auto const id = owned.read(column::id);
  IdIndex const& here = owned.index();
  IdIndex const& elsewhere = partners.index();
  auto const add = [&](Bond const& bond, Members members, Index holder, Index partner) {
    Index const slot = table.slot_of(bond);
    if (partner == not_found || slot == not_found) {
      auto const kind =
          partner == not_found ? FaultKind::missing_partner : FaultKind::undefined_bond;
      unusable_.report({kind, bond.holder, bond.partners[0], bond.id});
      return;
    }
    Group& group = groups_[groups_per_slot * slot + members];
    group.holders.push_back(holder);
    group.partners.push_back(partner);
  };
  owned.for_each_bond([&](Index i, Bond const& bond) {
    if (bond.kind() != BondedKind::bond) return;
    if (bond.holder == id(i)) {
      Index const j = here.find(bond.partners[0]);
      add(bond, j == not_found ? holder_here : both_here, i,
          j == not_found ? elsewhere.find(bond.partners[0]) : j);
    } else if (partners.size() > 0) {
      // A holder always exists, so one that is not elsewhere is here, and has added the bond.
      if (Index const j = elsewhere.find(bond.holder); j != not_found)
        add(bond, partner_here, j, i);
    }
  });
}

bool BondGroups::empty() const {
  return std::ranges::all_of(groups_, [](Group const& group) { return group.holders.empty(); });
}

Fault BondGroups::fault(FaultKind kind, Group const& group, std::size_t place, State const& state,
                        Particles const& partners) {
  auto const ids = [&](bool here) { return (here ? state.particles : partners).read(column::id); };
  return {kind, ids(group.holder_is_here)(group.holders[place]),
          ids(group.partner_is_here)(group.partners[place]),
          state.bond_table->entries()[group.slot].id};
}

}  // namespace doppio::host
