#include "host/simd/targets.hpp"

#include "host/loops.hpp"
#include "host/simd/bond_groups.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <variant>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/simd/bond_loop.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#if DOPPIO_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace doppio::host::HWY_NAMESPACE {

#include "host/simd/vectors.inl"

#include "host/simd/batch.inl"
#include "host/simd/packed_formulas.inl"

namespace {

using Remote = BondGroups::Remote;
using Bonds = std::span<BondGroups::Ends const>;

/// A bond of a batch that has a fault, and so neither energy nor force.
struct Flaw {
  FaultKind kind;
  std::size_t place;
};

void take_minimum_images(Box const& box, Batch& batch) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!box.periodic[axis]) continue;
    auto const edge = splat(box.edges[axis]);
    auto const half = splat(0.5 * box.edges[axis]);
    auto const per_edge = splat(1 / box.edges[axis]);
    for (std::size_t k = 0, end = batch.size; k < end; k += lanes<double>) {
      auto const d = load(&batch.separation[axis][k]);
      auto const turns = hn::IfThenElseZero(hn::Abs(d) > half, hn::Round(d * per_edge));
      store(hn::NegMulAdd(turns, edge, d), &batch.separation[axis][k]);
    }
  }
}

HWY_NOINLINE void add_flaws(FaultKind kind, std::size_t first, std::uint64_t bits,
                            std::vector<Flaw>& flaws) {
  for (; bits != 0; bits &= bits - 1) flaws.push_back({kind, first + std::countr_zero(bits)});
}

/// Sets the batch's energies or its factors.
template <bool wants_energy, class Formula>
void evaluate(Formula const formula, Batch& batch, std::vector<Flaw>& flaws) {
  Tag<double> const d;
  for (std::size_t k = 0; k < batch.size; k += lanes<double>) {
    packed::Pack<double> const r(hn::Sqrt(squared_length(batch.separations_at(k))));
    auto const used = batch.used_at(k);
    auto const holds = hn::And(used, formula.holds(r));
    auto const broken = hn::AndNot(holds, used);
    auto const [energy, force] = formula(r);
    auto collapsed = hn::FirstN(d, 0);
    if constexpr (wants_energy) {
      store(hn::IfThenElseZero(holds, energy.values), &batch.energy[k]);
    } else {
      // At zero length there is no direction, which matters only if there is a force.
      auto const directed = hn::And(holds, r.values > hn::Zero(d));
      collapsed = hn::AndNot(hn::Or(directed, force.values == hn::Zero(d)), holds);
      store(hn::IfThenElseZero(directed, (force / r).values), &batch.factor[k]);
    }
    if (HWY_UNLIKELY(!hn::AllFalse(d, hn::Or(broken, collapsed)))) {
      add_flaws(FaultKind::broken_bond, k, bits_of_mask(d, broken), flaws);
      add_flaws(FaultKind::collapsed_bond, k, bits_of_mask(d, collapsed), flaws);
    }
  }
}

/// Evaluates each bond once, in batches that share a potential. Moving the data costs more than the
/// arithmetic, so that is double in either precision.
class BatchedBondLoop final : public BondLoop {
 public:
  void build(State const& state, Particles const& partners) override {
    groups_.build(state, partners);
  }

  void add_forces(State& state, Particles const& partners, FaultLog& faults) override {
    auto const force = state.particles.write(column::force);
    auto const scatter = [force](BondGroups::Group const& group, Bonds bonds, Batch const& batch) {
      bool const both_ends = group.remote == Remote::none;
      for (std::size_t k = 0; k < bonds.size(); ++k) {
        Vec3d const f = batch.force(k);
        force.add(bonds[k].own, f);
        if (both_ends) force.set(bonds[k].other, force.vector(bonds[k].other) - f);
      }
    };
    for_each_batch<false>(state, partners, faults, scatter);
  }

  void measure(State const& state, Particles const& partners, Measurement& measurement,
               FaultLog& faults) override {
    auto const sum = [&](BondGroups::Group const& group, Bonds /*bonds*/, Batch const& batch) {
      if (group.remote == Remote::holder) return;
      batch.add_to(measurement, Measurement::bond_term(group.slot));
    };
    if (measurement.quantity() == Quantity::energy) {
      for_each_batch<true>(state, partners, faults, sum);
    } else {
      for_each_batch<false>(state, partners, faults, sum);
    }
  }

 private:
  template <bool wants_energy, class Visit>
  void for_each_batch(State const& state, Particles const& partners, FaultLog& faults,
                      Visit const& visit) const {
    groups_.report_unusable(faults);
    auto const own = state.particles.read(column::position);
    auto const remote = partners.read(column::position);
    Batch batch;
    std::vector<Flaw> flaws;
    for (auto const& group : groups_.groups()) {
      auto const other = group.remote == Remote::none ? own : remote;
      for (Bonds rest = group.bonds; !rest.empty(); rest = rest.subspan(batch.size)) {
        Bonds const bonds = rest.first(std::min(Batch::capacity, rest.size()));
        batch.fill(bonds.size(), [&](std::size_t k) {
          return own.vector(bonds[k].own) - other.vector(bonds[k].other);
        });
        take_minimum_images(*state.box, batch);
        packed::visit_twin<packed::BondPotential>(state.bond_table->entries()[group.slot].potential,
                                                  [&](auto const& formula) DOPPIO_INLINED {
                                                    evaluate<wants_energy>(formula, batch, flaws);
                                                  });
        for (auto const& [kind, place] : flaws) {
          faults.report(BondGroups::fault(kind, group, bonds[place], state, partners));
        }
        flaws.clear();
        visit(group, bonds, batch);
      }
    }
  }

  BondGroups groups_;
};

}  // namespace

std::unique_ptr<BondLoop> make_bond_loop() { return std::make_unique<BatchedBondLoop>(); }

}  // namespace doppio::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
