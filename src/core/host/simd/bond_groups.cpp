#include "host/simd/bond_groups.hpp"

#include <utility>

namespace doppio::host {

void BondGroups::build(State const& state, Particles const& partners) {
  unusable_ = {};
  groups_.resize(state.bond_table->entries().size() * groups_per_slot);
  for (Index k = 0; k < std::ssize(groups_); ++k) {
    groups_[k].slot = k / groups_per_slot;
    groups_[k].remote = static_cast<Remote>(k % groups_per_slot);
    groups_[k].bonds.clear();
  }

  Particles const& owned = state.particles;
  auto const id = owned.read(column::id);
  auto const rows = owned.read(column::bond_row);
  IdIndex const& here = owned.index();
  IdIndex const& elsewhere = partners.index();
  for (Index i = 0; i < std::ssize(owned); ++i) {
    for (Bond const& bond : owned.bond_pool().row(rows, i)) {
      if (bond.kind() != BondedKind::bond) continue;
      bool const holds = bond.holder == id(i);
      ParticleId const other = bond.other_end(id(i));
      Index const remote = elsewhere.find(other);
      if (!holds && remote == not_found) continue;  // a holder always exists, so it is here

      Index const j = remote == not_found ? here.find(other) : remote;
      Index const slot = state.bond_table->slot_of(bond);
      if (j == not_found || slot == not_found) {
        unusable_.report({j == not_found ? FaultKind::missing_partner : FaultKind::undefined_bond,
                          bond.holder, bond.partners[0], bond.id});
      } else if (remote == not_found) {
        add(slot, Remote::none, {i, j});
      } else {
        add(slot, holds ? Remote::partner : Remote::holder, {i, j});
      }
    }
  }
}

Fault BondGroups::fault(FaultKind kind, Group const& group, Ends ends, State const& state,
                        Particles const& partners) {
  Particles const& others = group.remote == Remote::none ? state.particles : partners;
  Fault fault{kind, state.particles.read(column::id)(ends.own), others.read(column::id)(ends.other),
              state.bond_table->entries()[group.slot].id};
  if (group.remote == Remote::holder) std::swap(fault.particle, fault.partner);
  return fault;
}

}  // namespace doppio::host
