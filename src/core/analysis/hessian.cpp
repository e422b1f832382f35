#include "analysis/hessian.hpp"

#include "analysis/couplings.hpp"
#include "analysis/id_order.hpp"
#include "base/error.hpp"
#include "engine/body.hpp"
#include "engine/pair_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace doppio {
namespace {

bool has_rigid_bonds(State const& state) {
  bool found = false;
  state.particles.for_each_bond([&](Index /*i*/, Bond const& bond) {
    if (state.bond_table->is<RigidBond>(bond)) found = true;
  });
  return found;
}

bool has_sites(State const& state) {
  if (state.dynamics->site_rule == SiteRule::nothing) return false;
  Bodies const bodies(state.particles);
  for (Index i = 0; i < std::ssize(state.particles); ++i) {
    if (bodies[i].follows_another()) return true;
  }
  return false;
}

void refuse_terms_without_hessian(State const& state, Communicator const& ranks) {
  std::string names;
  auto const refuse = [&](bool acts, char const* name) {
    if (acts) names += concat(names.empty() ? "" : ", ", name);
  };
  refuse(state.solver->is_p3m(), state.solver->p3m.slab ? "P3M with ELC" : "P3M");
  refuse(PairMatrix(*state.pair_table).has<GayBerne>(), "the Gay-Berne potential");
  refuse(ranks.any(has_rigid_bonds(state)), "rigid bonds");
  refuse(ranks.any(has_sites(state)), "virtual sites");
  refuse(state.constraints->surfaces.size() > state.constraints->faces, "constraints with a shape");
  refuse(state.constraints->faces > 0, "boundaries with a particle_type");
  refuse(!state.callbacks->empty(), "callbacks");
  refuse(!state.constraints->fields.empty(), "constraints that are fields");
  if (!names.empty()) fail(ErrorKind::invalid_state, "there is no Hessian for ", names);
}

void require_finite(std::vector<Coupling> const& couplings, IdOrder const& order) {
  for (auto const& [row, column, values] : couplings) {
    if (std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) continue;
    fail(ErrorKind::simulation, "the Hessian between particles ",
         order.id_of(std::min(row, column)), " and ", order.id_of(std::max(row, column)),
         " is not finite; they may overlap");
  }
}

Coupling mirrored(Coupling const& coupling) {
  Coupling mirror{coupling.column, coupling.row, {}};
  for (int k = 0; k < 9; ++k) mirror.values[k] = coupling.values[k % 3 * 3 + k / 3];
  return mirror;
}

/// No term changes when all its particles move alike, so the blocks of each row sum to zero. That
/// gives the diagonal. The result is symmetric to the bit.
sparse::Matrix completed(std::vector<Coupling> blocks, std::int64_t count) {
  std::vector<Coupling> diagonal(count);
  std::vector<bool> is_coupled(count);
  std::size_t const given = blocks.size();
  blocks.reserve(2 * given + count);
  // With all in the upper triangle first, both triangles sum their terms in the same order.
  for (std::size_t k = 0; k < given; ++k) {
    if (blocks[k].row > blocks[k].column) blocks[k] = mirrored(blocks[k]);
    blocks.push_back(mirrored(blocks[k]));
  }
  for (Coupling const& block : blocks) {
    is_coupled[block.row] = true;
    Coupling const mirror = mirrored(block);
    for (int k = 0; k < 9; ++k)
      diagonal[block.row].values[k] -= (block.values[k] + mirror.values[k]) / 2;
  }
  for (std::int32_t row = 0; row < count; ++row) {
    if (is_coupled[row]) blocks.push_back({row, row, diagonal[row].values});
  }
  return sparse::Matrix::of<3>(count, blocks);
}

/// Collective. One over the root of the mass, for each row.
std::vector<double> mass_weights(Particles const& particles, IdOrder const& order,
                                 Communicator const& ranks) {
  Bodies const bodies(particles);
  std::vector<sparse::Entry> own(particles.size());
  for (Index i = 0; i < std::ssize(own); ++i)
    own[i] = {bodies[i].id(), bodies[i].id(), {1 / std::sqrt(bodies[i].mass())}};
  std::vector<double> weights(3 * order.size());
  for (sparse::Entry const& entry : order.gather(std::move(own), ranks))
    std::fill_n(weights.begin() + std::int64_t{3} * entry.row, 3, entry.values[0]);
  return weights;
}

}  // namespace

sparse::Matrix hessian(State const& state, Communicator const& ranks, Weighting weighting) {
  refuse_terms_without_hessian(state, ranks);
  IdOrder const order(state.particles, ranks);
  std::vector<Coupling> couplings = order.gather(find_couplings(state, ranks), ranks);
  sparse::Matrix matrix;
  ranks.fail_together([&] {
    require_finite(couplings, order);
    matrix = completed(std::move(couplings), order.size());
  });
  if (weighting == Weighting::mass) matrix.scale(mass_weights(state.particles, order, ranks));
  return matrix;
}

}  // namespace doppio
