#include "cuda/bond_tables.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

namespace doppio::cuda {
namespace {

Fault fault_of(FaultKind kind, Bond const& bond) {
  return {kind, bond.holder, bond.partners[0], bond.id};
}

/// Leaves in `row` the bonds of particle i that can act, by partner and bond id.
void collect_row(State const& state, Index i, std::vector<Bond>& row, FaultLog& faults) {
  Particles const& particles = state.particles;
  ParticleId const id = particles.read(column::id)(i);
  row.clear();
  for (Bond const& bond : particles.bonds(i)) {
    if (particles.find(bond.other_end(id)) == not_found) {
      faults.report(fault_of(FaultKind::missing_partner, bond));
    } else if (state.bond_table->slot_of(bond) == not_found) {
      faults.report(fault_of(FaultKind::undefined_bond, bond));
    } else {
      row.push_back(bond);
    }
  }
  std::ranges::sort(row, {}, [&](Bond const& bond) {
    return std::tuple(bond.other_end(id), bond.id, bond.holder);
  });
}

}  // namespace

void BondTables::update(State const& state, gpu::Stream const& stream) {
  Particles const& particles = state.particles;
  Revision const revision = state.bond_table.revision() + particles.revision(column::id.id) +
                            particles.revision(column::bond_row.id);
  if (current_at_ == revision) return;

  standing_faults_ = {};
  std::vector<Index> row_start{0};
  std::vector<BondEnd> ends;
  std::vector<Bond> row;
  for (Index i = 0; particles.has(column::bond_row.id) && i < std::ssize(particles); ++i) {
    ParticleId const id = particles.read(column::id)(i);
    collect_row(state, i, row, standing_faults_);
    for (Bond const& bond : row) {
      unsigned const slot = state.bond_table->slot_of(bond.id);
      ends.push_back({particles.find(bond.other_end(id)), 2 * slot + (bond.holder == id ? 1 : 0)});
    }
    row_start.push_back(static_cast<Index>(ends.size()));
  }
  std::vector<AnyBondPotential> potentials;
  for (auto const& entry : state.bond_table->entries()) {
    std::visit(
        [&]<class Formula>(Formula const& formula) {
          if constexpr (partners_of<Formula> == 1) {
            potentials.emplace_back(BondPotential(formula));
          } else {
            fail(ErrorKind::gpu, "CUDA error: the device engine has no angles and dihedrals");
          }
        },
        entry.potential);
  }

  row_start_.assign(row_start, stream);
  ends_.assign(ends, stream);
  potentials_.assign(potentials, stream);
  current_at_ = revision;
}

Fault decode(FaultCode code, State const& state) {
  if (code.kind() != FaultKind::broken_bond && code.kind() != FaultKind::collapsed_bond) {
    return {.kind = code.kind(), .particle = code.particle()};
  }
  std::vector<Bond> row;
  FaultLog known_already;
  collect_row(state, state.particles.find(code.particle()), row, known_already);
  return fault_of(code.kind(), row.at(code.place()));
}

}  // namespace doppio::cuda
