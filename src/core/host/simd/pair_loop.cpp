#include "host/simd/targets.hpp"

#include "engine/engine.hpp"
#include "host/loops.hpp"
#include "host/simd/cluster_layout.hpp"
#include "host/simd/cluster_list.hpp"
#include "host/simd/column_windows.hpp"
#include "host/simd/pair_groups.hpp"
#include "host/simd/twelve_six_table.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>
#include <variant>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/simd/pair_loop.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#if DOPPIO_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace doppio::host::HWY_NAMESPACE {

#include "host/simd/vectors.inl"

#include "host/simd/batch.inl"
#include "host/simd/lines.inl"
#include "host/simd/packed_formulas.inl"
#include "host/simd/tiles.inl"

#include "host/simd/cluster_copies.inl"
#include "host/simd/cluster_search.inl"
#include "host/simd/fused_forces.inl"
#include "host/simd/gap_filter.inl"
#include "host/simd/loose_list.inl"
#include "host/simd/noise.inl"
#include "host/simd/pair_batches.inl"
#include "host/simd/pair_friction.inl"
#include "host/simd/tile_factors.inl"

#include "host/simd/loose_forces.inl"

/// A half list of cluster pairs, built with a wide skin and filtered in every step.
template <class Real> class ClusterPairLoop final : public PairLoop {
 public:
  /// Balances builds against tiles. The more neighbours a particle has, the more a skin costs.
  double preferred_skin(double cutoff, double density) const override {
    double const spacings_per_cutoff = cutoff * std::cbrt(density);
    return cutoff * std::clamp(std::pow(spacings_per_cutoff, -1.75), 0.05, 1.0);
  }

  double bytes_per_pair() const override { return PlannedList::in_tiles; }

  std::vector<Index> spatial_order(Particles const& owned, PairMatrix const& matrix,
                                   double range) override {
    return layout_.sort(owned, matrix, range);
  }

  void build(Particles const& owned, Particles const& halo, PairMatrix const& matrix,
             double /*skin*/) override {
    matrix_ = &matrix;
    layout_.arrange(owned, halo, matrix);
    copies_.reset();
    search_(layout_, matrix.longest_range(), list_);
    list_.add_masks(layout_, owned, halo);
    has_friction_ = matrix.has<Dpd>();
    table_.reset();
    if (TwelveSixTable<Real>::can_hold(matrix)) table_.emplace(matrix, length_unit<Real>(layout_));
    is_loose_ = table_ && !has_friction_ && LooseList<Real>::suits(layout_, list_);
    if (!is_loose_) return;
    loose_list_.build(layout_, list_, copies_, matrix.longest_range());
    records_.reset();
  }

  double track(Particles const& owned) override {
    return is_loose_ ? records_.follow_owned(owned) : copies_.follow_owned(owned);
  }

  void set_forces(Particles& owned, Ghosts& halo, double farthest, Box const& box,
                  PairBath const& bath) override {
    // All but the batches overflow for some overlaps whose force is finite, and can then be capped.
    if (is_loose_ && set_loose(owned, halo, farthest)) return;
    update_copies(owned, halo.particles());
    bool const rubs = bath.active && has_friction_;
    if (rubs) friction_.follow(layout_, owned, halo.particles(), box);
    if (!is_loose_ && !rubs && matrix_->properties() == 0) {
      table_ ? add_fused(*table_, farthest) : add_by_factors(farthest);
      if (copies_.hand_over_forces(owned, halo,
                                   table_ ? table_->force_unit() : length_unit<Real>(layout_)))
        return;
    }
    set_batched(owned, halo, farthest, bath);
  }

  void measure(Particles const& owned, Particles const& halo, double farthest,
               Measurement& measurement) override {
    update_copies(owned, halo);
    groups_.load(layout_, owned, halo, *matrix_, true);
    bool const wants_energy = measurement.quantity() == Quantity::energy;
    visit_batches(farthest, wants_energy, [&](auto const& group, IndexPairs, Batch const& batch) {
      batch.add_to(measurement,
                   measurement.pair_term(group.class_a, group.class_b, group.same_molecule));
    });
  }

 private:
  void update_copies(Particles const& owned, Particles const& halo) {
    if (is_loose_) copies_.follow_owned(owned);
    copies_.follow_ghosts(halo);
  }

  /// Returns whether all forces are finite.
  bool set_loose(Particles& owned, Ghosts& halo, double farthest) {
    if (!table_) return false;
    records_.follow_ghosts(halo.particles());
    LooseForces<Real> forces(*table_, layout_.classes(), records_);
    loose_list_.for_each_piece(records_.moved2(), farthest,
                               [&](LoosePairs const& live) HWY_ATTR { forces.add(live); });
    return records_.hand_over_forces(owned, halo, table_->force_unit());
  }

  void add_fused(TwelveSixTable<Real> const& table, double farthest) {
    if (table.is_uniform()) {
      add_fused_from(UniformParameters<Real>(table), farthest);
    } else if (auto const rule = table.cutoff_rule()) {
      typename ParametersByClass<Real, true>::Scratch scratch;
      add_fused_from(ParametersByClass<Real, true>(table, layout_.classes(), scratch, *rule),
                     farthest);
    } else {
      typename ParametersByClass<Real, false>::Scratch scratch;
      add_fused_from(ParametersByClass<Real, false>(table, layout_.classes(), scratch, {}),
                     farthest);
    }
  }

  template <class Source> void add_fused_from(Source const& source, double farthest) {
    auto const* masks = list_.masks.data();
    filter_.for_each_piece(list_, copies_.moved2(), farthest, [&](LiveRows const& live) HWY_ATTR {
      masks = add_fused_forces(live, masks, source, copies_);
    });
  }

  void add_by_factors(double farthest) {
    auto const* masks = list_.masks.data();
    groups_.load_classes(layout_, *matrix_);
    filter_.for_each_piece(list_, copies_.moved2(), farthest, [&](LiveRows const& live) HWY_ATTR {
      KnownFactors<Real> const source{factors_(live, masks, layout_, copies_, groups_, *matrix_)};
      masks = add_fused_forces(live, masks, source, copies_);
    });
  }

  void set_batched(Particles& owned, Ghosts& halo, double farthest, PairBath const& bath) {
    groups_.load(layout_, owned, halo.particles(), *matrix_, false);
    sums_.assign(groups_.positions().size(), {});
    auto const scatter = [&](auto const& group, IndexPairs pairs, Batch& batch) DOPPIO_INLINED {
      PairMatrix::Entry const& entry = (*matrix_)(group.class_a, group.class_b);
      if (Dpd const* const dpd = bath.active ? entry.find<Dpd>() : nullptr)
        friction_.add(*dpd, bath, pairs, batch, sums_.data());
      batch.add_forces(pairs, sums_.data());
    };
    visit_batches(farthest, /*wants_energy=*/false, scatter);
    auto const hand_over = [&](std::span<Index const> slots, ColumnView<double> force) {
      for (std::size_t i = 0; i < slots.size(); ++i) {
        for (int axis = 0; axis < 3; ++axis) force(i, axis) = sums_[slots[i]].values[axis];
      }
    };
    hand_over(layout_.slots().first(owned.size()), owned.write(column::force));
    hand_over(layout_.ghost_slots(), halo.forces());
  }

  template <class Visit>
  void visit_batches(double farthest, bool wants_energy, Visit const& visit) {
    auto const* masks = list_.masks.data();
    filter_.for_each_piece(list_, copies_.moved2(), farthest, [&](LiveRows const& live) HWY_ATTR {
      auto const pairs = pick_(live, masks, layout_, copies_, matrix_->longest_range());
      for_each_batch(pairs, groups_, *matrix_, wants_energy, visit);
    });
  }

  PairMatrix const* matrix_ = nullptr;
  ClusterLayout layout_;
  ClusterCopies<Real> copies_{layout_};
  ClusterSearch<Tile<Real>::block_size> search_;
  ClusterList list_;
  GapFilter filter_;

  std::optional<TwelveSixTable<Real>> table_;  ///< if the potentials can be fused

  bool is_loose_ = false;
  LooseList<Real> loose_list_;
  ClusterCopies<Real, Records> records_{layout_};

  TileFactors<Real> factors_;
  PairPicker<Real> pick_;
  PairGroups groups_;
  PairFriction friction_;
  bool has_friction_ = false;
  std::vector<Point> sums_;  ///< by slot
};

std::unique_ptr<PairLoop> make_pair_loop(Precision precision) {
  if (precision == Precision::mixed) return std::make_unique<ClusterPairLoop<float>>();
  return std::make_unique<ClusterPairLoop<double>>();
}

}  // namespace doppio::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
