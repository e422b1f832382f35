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

/// A bond of a batch that has a fault, and so neither energy nor force.
struct Flaw {
  FaultKind kind;
  std::size_t place;
};

/// The separations of a Batch by axis. Bonds work on the columns themselves: a particle has too few
/// of them to pay for a copy as a Point.
class Arms {
 public:
  /// Also sets the batch's size and distances.
  HWY_INLINE void fill(IndexPairs const bonds, ColumnView<double const> holders,
                       ColumnView<double const> partners, Box const& box, Batch& batch) {
    batch.size = bonds.size();
    HWY_UNROLL(4)
    for (std::size_t k = 0; k < bonds.size(); ++k) set(k, partners.vector(bonds.second[k]));
    for_each_run(
        bonds.first,
        [&](std::size_t k, Index i, int axis) DOPPIO_INLINED {
          store(load(&holders(i, axis)) - load(&values_[axis][k]), &values_[axis][k]);
        },
        [&](std::size_t k, Index i, int axis)
            DOPPIO_INLINED { values_[axis][k] = holders(i, axis) - values_[axis][k]; });
    for (std::size_t k = bonds.size(); k % lanes<double> != 0; ++k) set(k, {});
    for (std::size_t k = 0; box.shear.active && k < bonds.size(); ++k)
      set(k, box.minimum_image({values_[0][k], values_[1][k], values_[2][k]}));
    shorten(box, batch);
  }

  /// Turns them into the forces on the holders.
  HWY_INLINE void weigh(Batch const& batch) {
    for (std::size_t k = 0; k < batch.size; k += lanes<double>) {
      for (auto& along : values_) store(load(&batch.factor[k]) * load(&along[k]), &along[k]);
    }
  }

  // After `weigh`.
  HWY_INLINE void add_to_holders(IndexPairs const bonds, ColumnView<double> const force) const {
    for_each_run(
        bonds.first,
        [&](std::size_t k, Index i, int axis) DOPPIO_INLINED {
          store(load(&force(i, axis)) + load(&values_[axis][k]), &force(i, axis));
        },
        [&](std::size_t k, Index i, int axis)
            DOPPIO_INLINED { force(i, axis) += values_[axis][k]; });
  }
  HWY_INLINE void add_to_partners(IndexPairs const bonds, ColumnView<double> const force) const {
    HWY_UNROLL(4)
    for (std::size_t k = 0; k < bonds.size(); ++k) {
      Index const j = bonds.second[k];
      DOPPIO_UNROLLED
      for (int axis = 0; axis < 3; ++axis) force(j, axis) -= values_[axis][k];
    }
  }

  void copy_to(Batch& batch) const {
    for (std::size_t k = 0; k < hwy::RoundUpTo(batch.size, lanes<double>); ++k)
      batch.separation[k] = {values_[0][k], values_[1][k], values_[2][k]};
  }

 private:
  /// Where each particle holds one bond, as in chains, most vectors of holders are consecutive.
  /// Calls `whole(place, holder, axis)` for those, and `single` for every other holder.
  template <class Whole, class Single>
  static HWY_INLINE void for_each_run(std::span<Index const> holders, Whole const& whole,
                                      Single const& single) {
    hn::Rebind<Index, Tag<double>> const d;
    for (std::size_t k = 0; k < holders.size();) {
      Index const i = holders[k];
      if (k + lanes<double> <= holders.size() &&
          hn::AllTrue(d, hn::LoadU(d, &holders[k]) == hn::Iota(d, 0) + hn::Set(d, i))) {
        DOPPIO_UNROLLED
        for (int axis = 0; axis < 3; ++axis) whole(k, i, axis);
        k += lanes<double>;
        continue;
      }
      for (std::size_t const end = std::min(k + lanes<double>, holders.size()); k < end; ++k) {
        DOPPIO_UNROLLED
        for (int axis = 0; axis < 3; ++axis) single(k, holders[k], axis);
      }
    }
  }

  HWY_INLINE void set(std::size_t k, Vec3d const& arm) {
    DOPPIO_UNROLLED
    for (int axis = 0; axis < 3; ++axis) values_[axis][k] = arm[axis];
  }

  /// To the minimum image.
  HWY_INLINE void shorten(Box const& box, Batch& batch) {
    Xyz<Vector<double>> edge;
    Xyz<Vector<double>> per_edge;
    for (int axis = 0; axis < 3; ++axis) {
      edge[axis] = splat(box.edges[axis]);
      // Rounded down, so that exactly half an edge stays as it is, as it does in Box.
      constexpr double just_below_one = 1 - 0x1p-53;
      per_edge[axis] = splat(box.periodic[axis] ? just_below_one * (1 / box.edges[axis]) : 0);
    }
    for (std::size_t k = 0, end = batch.size; k < end; k += lanes<double>) {
      Xyz<Vector<double>> arm;
      DOPPIO_UNROLLED
      for (int axis = 0; axis < 3; ++axis) {
        auto const plain = load(&values_[axis][k]);
        arm[axis] = hn::NegMulAdd(hn::Round(plain * per_edge[axis]), edge[axis], plain);
        store(arm[axis], &values_[axis][k]);
      }
      store(hn::Sqrt(squared_length(arm)), &batch.distance[k]);
    }
  }

  HWY_ALIGN Xyz<Batch::Values> values_;
};

HWY_NOINLINE void add_flaws(FaultKind kind, std::size_t first, std::uint32_t bits,
                            std::vector<Flaw>& flaws) {
  for (; bits != 0; bits &= bits - 1) flaws.push_back({kind, first + std::countr_zero(bits)});
}

/// Sets the batch's energies or its factors.
template <bool wants_energy, class Formula>
void evaluate(Formula const formula, Batch& batch, std::vector<Flaw>& flaws) {
  Tag<double> const d;
  for (std::size_t k = 0; k < batch.size; k += lanes<double>) {
    packed::Pack<double> const r(load(&batch.distance[k]));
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
  using Group = BondGroups::Group;

 public:
  void build(State const& state, Particles const& partners) override {
    groups_.build(state, partners);
  }

  void add_forces(State& state, Particles const& partners, FaultLog& faults) override {
    auto const force = state.particles.write(column::force);
    auto const scatter = [&](Group const& group, IndexPairs bonds, Arms& arms, Batch const& batch)
                             DOPPIO_INLINED {
                               arms.weigh(batch);
                               if (group.holder_is_here) arms.add_to_holders(bonds, force);
                               if (group.partner_is_here) arms.add_to_partners(bonds, force);
                             };
    for_each_batch<false>(state, partners, faults, scatter);
  }

  void measure(State const& state, Particles const& partners, Measurement& measurement,
               FaultLog& faults) override {
    auto const sum = [&](Group const& group, IndexPairs, Arms const& arms, Batch& batch) {
      if (!group.holder_is_here) return;
      arms.copy_to(batch);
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
                      Visit const& visit) {
    groups_.report_unusable(faults);
    if (groups_.empty()) return;
    auto const positions = [&](bool here) {
      return (here ? state.particles : partners).read(column::position);
    };
    Arms arms;
    Batch batch;
    std::vector<Flaw> flaws;
    auto const evaluate_batch = [&](auto const& formula) DOPPIO_INLINED {
      evaluate<wants_energy>(formula, batch, flaws);
    };
    for (Group const& group : groups_.groups()) {
      auto const& potential = state.bond_table->entries()[group.slot].potential;
      IndexPairs const all = group.members();
      for (std::size_t begin = 0; begin < all.size(); begin += Batch::capacity) {
        IndexPairs const bonds = all.part(begin, std::min(Batch::capacity, all.size() - begin));
        arms.fill(bonds, positions(group.holder_is_here), positions(group.partner_is_here),
                  *state.box, batch);
        packed::visit_twin<packed::BondPotential>(potential, evaluate_batch);
        for (auto const& [kind, place] : flaws) {
          faults.report(BondGroups::fault(kind, group, begin + place, state, partners));
        }
        flaws.clear();
        visit(group, bonds, arms, batch);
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
