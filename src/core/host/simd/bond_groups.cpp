#include "host/simd/bond_groups.hpp"

#include <algorithm>

namespace doppio::host {

void BondGroups::build(State const& state, Particles const& partners) {
  BondTable const& table = *state.bond_table;
  unusable_ = {};
  groups_.resize(2 * table.entries().size());
  for (Index k = 0; k < std::ssize(groups_); ++k) {
    groups_[k].slot = k / 2;
    groups_[k].held_here = k % 2 == 0;
    groups_[k].holders.clear();
    groups_[k].partners.clear();
  }

  Particles const& owned = state.particles;
  auto const id = owned.read(column::id);
  IdIndex const& here = owned.index();
  IdIndex const& elsewhere = partners.index();
  auto const find_elsewhere = [&](ParticleId member) {
    Index const j = elsewhere.find(member);
    return j == not_found ? not_found : static_cast<Index>(owned.size()) + j;
  };
  auto const add = [&](Bond const& bond, bool held_here, Index holder, Index partner) {
    Index const slot = table.slot_of(bond);
    if (partner == not_found || slot == not_found) {
      auto const kind =
          partner == not_found ? FaultKind::missing_partner : FaultKind::undefined_bond;
      unusable_.report({kind, bond.holder, bond.partners[0], bond.id});
      return;
    }
    Group& group = groups_[2 * slot + (held_here ? 0 : 1)];
    group.holders.push_back(holder);
    group.partners.push_back(partner);
  };
  owned.for_each_bond([&](Index i, Bond const& bond) {
    if (bond.kind() != BondedKind::bond) return;
    if (bond.holder == id(i)) {
      Index const j = here.find(bond.partners[0]);
      add(bond, true, i, j == not_found ? find_elsewhere(bond.partners[0]) : j);
    } else if (partners.size() > 0) {
      // A holder always exists, so one that is not elsewhere is here, and has added the bond.
      if (Index const j = find_elsewhere(bond.holder); j != not_found) add(bond, false, j, i);
    }
  });
}

bool BondGroups::empty() const {
  return std::ranges::all_of(groups_, [](Group const& group) { return group.holders.empty(); });
}

Fault BondGroups::fault(FaultKind kind, Group const& group, std::size_t place, State const& state,
                        Particles const& partners) {
  auto const id_of = [&](std::size_t member) {
    std::size_t const owned = state.particles.size();
    return member < owned ? state.particles.read(column::id)(member)
                          : partners.read(column::id)(member - owned);
  };
  return {kind, id_of(group.holders[place]), id_of(group.partners[place]),
          state.bond_table->entries()[group.slot].id};
}

}  // namespace doppio::host
