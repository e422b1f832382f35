#include "engine/bonded_terms.hpp"

#include <variant>

namespace doppio {
namespace {

/// Calls `visit(i, entry, term)` for the entries that `wanted` picks and that hold, and reports the
/// others. A collapsed term is a fault only for those who need its force.
template <class Wanted, class Visit>
void for_each_term(BondedRows const& rows, State const& state, Particles const& partners,
                   bool needs_force, FaultLog& faults, Wanted wanted, Visit visit) {
  if (auto const& fault = rows.standing_fault()) faults.report(*fault);
  if (rows.empty()) return;

  auto const owned = static_cast<Index>(state.particles.size());
  auto const here = state.particles.read(column::position);
  auto const elsewhere = partners.read(column::position);
  auto const position = [&](Index j) {
    return j < owned ? here.vector(j) : elsewhere.vector(j - owned);
  };
  auto const arm = [&, box = *state.box](Index from, Index to) {
    return box.minimum_image(position(to) - position(from));
  };
  auto const potentials = state.bond_table->entries();
  for (Index i = 0; i < owned; ++i) {
    for (BondedEntry const& entry : rows.row(i)) {
      if (!wanted(entry)) continue;
      auto const evaluate = [&](auto const& formula) {
        auto const term = evaluate_term(entry, i, formula, arm);
        if (term.broken || (term.collapsed && needs_force)) {
          FaultKind const kind = term.broken ? FaultKind::broken_bond : FaultKind::collapsed_bond;
          faults.report(BondedTerms::fault(kind, entry, i, state, partners));
        } else {
          visit(i, entry, term);
        }
      };
      std::visit(evaluate, potentials[entry.slot()].potential);
    }
  }
}

}  // namespace

void BondedTerms::build(State const& state, Particles const& partners) {
  auto const owned = static_cast<Index>(state.particles.size());
  IdIndex const& here = state.particles.index();
  IdIndex const& elsewhere = partners.index();
  rows_.build(state.particles, *state.bond_table, kinds_, [&](ParticleId id) {
    if (Index const i = here.find(id); i != not_found) return i;
    Index const i = elsewhere.find(id);
    return i == not_found ? not_found : owned + i;
  });
}

void BondedTerms::add_forces(State& state, Particles const& partners, FaultLog& faults) const {
  auto const force = state.particles.write(column::force);
  for_each_term(
      rows_, state, partners, true, faults, [](BondedEntry const&) { return true; },
      [&](Index i, BondedEntry const& entry, auto const& term) {
        force.add(i, term.force_on(entry.member()));
      });
}

void BondedTerms::measure(State const& state, Particles const& partners, Measurement& measurement,
                          FaultLog& faults) const {
  bool const wants_virial = measurement.quantity() == Quantity::virial;
  for_each_term(
      rows_, state, partners, wants_virial, faults,
      [](BondedEntry const& entry) { return entry.is_held(); },
      [&](Index /*i*/, BondedEntry const& entry, auto const& term) {
        auto const sum = measurement[Measurement::bond_term(entry.slot())];
        for (int k = 0; k < std::ssize(sum); ++k) {
          sum[k] += wants_virial ? term.virial(k / 3, k % 3) : term.energy;
        }
      });
}

Fault BondedTerms::fault(FaultKind kind, BondedEntry const& entry, Index own, State const& state,
                         Particles const& partners) {
  auto const owned = static_cast<Index>(state.particles.size());
  return fault_of(kind, entry, own, *state.bond_table, [&](Index j) {
    return j < owned ? state.particles.read(column::id)(j) : partners.read(column::id)(j - owned);
  });
}

}  // namespace doppio
