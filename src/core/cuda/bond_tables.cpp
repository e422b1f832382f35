#include "cuda/bond_tables.hpp"

#include <algorithm>
#include <variant>
#include <vector>

namespace doppio::cuda {

void BondTables::update(Particles const& everyone, Tracked<BondTable> const& table,
                        gpu::Stream const& stream) {
  Revision const revision =
      table.revision() + everyone.revision(column::id.id) + everyone.revision(column::bond_row.id);
  if (current_at_ == revision) return;

  rows_.build(everyone, *table, {.bonds = true, .angles = true, .dihedrals = true},
              [&](ParticleId id) { return everyone.find(id); });
  auto const has = [&](BondedKind kind) {
    return std::ranges::find(rows_.entries(), kind, &BondedEntry::kind) != rows_.entries().end();
  };
  present_ = {.bonds = has(BondedKind::bond),
              .angles = has(BondedKind::angle),
              .dihedrals = has(BondedKind::dihedral)};

  row_start_.assign(rows_.row_starts().first(rows_.empty() ? 0 : everyone.size() + 1), stream);
  entries_.assign(rows_.entries(), stream);
  list_ends(*table, stream);
  arena_.clear();
  potentials_ = arena_.keep_potentials(*table);
  bending_force_.resize(on_device().angles || on_device().dihedrals ? 3 * everyone.size() : 0);
  current_at_ = revision;
}

void BondTables::list_ends(BondTable const& table, gpu::Stream const& stream) {
  auto const is_a_spring = []<class Formula>(Formula const&) { return is_spring<Formula>; };
  std::vector<Index> starts;
  std::vector<BondEnd> ends;
  form_ = BondForm::springs;
  if (on_device().bonds) {
    starts.push_back(0);
    for (Index home = 0; home + 1 < std::ssize(rows_.row_starts()); ++home) {
      for (BondedEntry const& entry : rows_.row(home)) {
        if (entry.kind() != BondedKind::bond) continue;
        ends.push_back({entry.others[0], entry.slot_and_member});
        if (!std::visit(is_a_spring, table.entries()[entry.slot()].potential))
          form_ = BondForm::any;
      }
      starts.push_back(static_cast<Index>(ends.size()));
    }
  }
  ends_start_.assign(starts, stream);
  ends_.assign(ends, stream);
}

Bonds BondTables::view() const {
  return {.row_start = row_start_.data(),
          .entries = entries_.data(),
          .ends_start = ends_start_.data(),
          .ends = ends_.data(),
          .form = form_,
          .potentials = potentials_,
          .on_device = on_device(),
          .bending_force = {bending_force_.data(), bending_force_.size() / 3}};
}

BondedKinds BondTables::in_use(bool on_device) const {
  return {.bonds = present_.bonds && placed_on_device_.bonds == on_device,
          .angles = present_.angles && placed_on_device_.angles == on_device,
          .dihedrals = present_.dihedrals && placed_on_device_.dihedrals == on_device};
}

Fault BondTables::decode(FaultCode code, Particles const& everyone, BondTable const& table) const {
  using enum FaultKind;
  FaultKind const kind = code.kind();
  if (kind != broken_bond && kind != collapsed_bond && kind != unmet_rigid_bond) {
    return {.kind = kind,
            .particle = code.particle(),
            .bond = kind == inside_surface || kind == depleted_species ? code.place() : -1};
  }
  Index const home = everyone.find(code.particle());
  return fault_of(code.kind(), rows_.row(home)[code.place()], home, table,
                  everyone.read(column::id));
}

}  // namespace doppio::cuda
