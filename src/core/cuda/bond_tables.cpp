#include "cuda/bond_tables.hpp"

#include <algorithm>
#include <variant>
#include <vector>

namespace doppio::cuda {

void BondTables::update(Particles const& known, Tracked<BondTable> const& table,
                        gpu::Stream const& stream) {
  Revision const revision =
      table.revision() + known.revision(column::id.id) + known.revision(column::bond_row.id);
  if (current_at_ == revision) return;

  rows_.build(known, *table, {.bonds = true, .angles = true, .dihedrals = true},
              [&](ParticleId id) { return known.find(id); });
  auto const has = [&](BondedKind kind) {
    return std::ranges::find(rows_.entries(), kind, &BondedEntry::kind) != rows_.entries().end();
  };
  present_ = {.bonds = has(BondedKind::bond),
              .angles = has(BondedKind::angle),
              .dihedrals = has(BondedKind::dihedral)};

  row_start_.assign(rows_.row_starts().first(rows_.empty() ? 0 : known.size() + 1), stream);
  entries_.assign(rows_.entries(), stream);
  list_ends(*table, stream);
  arena_.clear();
  potentials_ = arena_.keep_potentials(*table);
  bending_force_.resize(on_device().angles || on_device().dihedrals ? 3 * known.size() : 0);
  current_at_ = revision;
}

void BondTables::list_ends(BondTable const& table, gpu::Stream const& stream) {
  // By the table and not by the rows, so that the kernel and its rounding stay as particles move.
  auto const fits_springs = []<class Formula>(Formula const&) {
    return is_spring<Formula> || partners_of<Formula> != 1;
  };
  bool const has_other_bonds = std::ranges::any_of(table.entries(), [&](auto const& entry) {
    return !std::visit(fits_springs, entry.potential);
  });
  form_ = placed_on_device_.bonds && has_other_bonds ? BondForm::any : BondForm::springs;

  std::vector<Index> starts;
  std::vector<BondEnd> ends;
  if (on_device().bonds) {
    starts.push_back(0);
    for (Index home = 0; home + 1 < std::ssize(rows_.row_starts()); ++home) {
      for (BondedEntry const& entry : rows_.row(home)) {
        if (entry.kind() != BondedKind::bond) continue;
        ends.push_back({entry.others[0], entry.slot_and_member});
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

Fault BondTables::decode(FaultCode code, Particles const& known, BondTable const& table) const {
  using enum FaultKind;
  FaultKind const kind = code.kind();
  if (!code.names_a_bond()) {
    return {.kind = kind,
            .particle = code.particle(),
            .bond = kind == inside_surface || kind == depleted_species ? code.place() : -1};
  }
  Index const home = known.find(code.particle());
  return fault_of(code.kind(), rows_.row(home)[code.place()], home, table, known.read(column::id));
}

}  // namespace doppio::cuda
