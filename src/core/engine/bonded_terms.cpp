#include "engine/bonded_terms.hpp"

#include "engine/term_loop.hpp"

namespace doppio {
namespace {

BondedRows::IdOf ids_of(State const& state, Particles const& partners) {
  return [&](Index j) {
    auto const owned = static_cast<Index>(state.particles.size());
    return j < owned ? state.particles.read(column::id)(j) : partners.read(column::id)(j - owned);
  };
}

auto loop_over(BondedRows const& rows, State const& state, Particles const& partners) {
  auto const position = [owned = static_cast<Index>(state.particles.size()),
                         here = state.particles.read(column::position),
                         elsewhere = partners.read(column::position)](Index j) {
    return j < owned ? here.vector(j) : elsewhere.vector(j - owned);
  };
  auto const all = [](Index /*i*/, BondedEntry const& /*entry*/) { return true; };
  return TermLoop{rows, *state.bond_table, *state.box, position, ids_of(state, partners), all};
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
  loop_over(rows_, state, partners).add_forces(force, faults);
}

void BondedTerms::measure(State const& state, Particles const& partners, Measurement& measurement,
                          FaultLog& faults) const {
  loop_over(rows_, state, partners).measure(measurement, faults);
}

Fault BondedTerms::fault(FaultKind kind, BondedEntry const& entry, Index own, State const& state,
                         Particles const& partners) {
  return fault_of(kind, entry, own, *state.bond_table, ids_of(state, partners));
}

}  // namespace doppio
