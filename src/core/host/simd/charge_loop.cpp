#include "host/simd/targets.hpp"

#include "electrostatics/fast_pair_force.hpp"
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
#include <utility>
#include <variant>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/simd/charge_loop.cpp"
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
#include "host/simd/pair_batches.inl"

namespace packed {
#include "physics/coulomb_force.inl"
}

namespace {

/// Force over distance for each lane of some tiles, for the fused loop. The cutoff is long, so most
/// lanes are in range, and all are evaluated.
template <class Real> class ChargeFactors {
  using Shape = Tile<Real>;
  using Wide = packed::Twin<packed::Twin<packed::Pack<Real>>>;
  static constexpr std::size_t tile_size = cluster_size * Shape::block_size;
  static constexpr std::size_t width = sizeof(Wide) / sizeof(Real);
  static constexpr std::size_t tiles_at_once = 64;

 public:
  /// `charges` are by slot, and zero for dummies. The result lasts until the next call.
  HWY_NOINLINE Real const* operator()(LiveRows const live, ClusterList::Mask const* masks,
                                      ClusterCopies<Real> const& copies, Real const* charges,
                                      packed::CoulombForce<Real> const& force, Real unit) {
    factors_.resize((live.entries.size() + LiveRows::read_ahead) * tile_size + width);
    Real* factors = factors_.data();
    TileReader<Real> reader(copies.coordinates(), masks);
    typename Shape::template Parts<Vector<Real>> of_row{};
    auto const unit2 = splat(unit * unit);
    auto const cutoff2 = splat(force.cutoff2);
    for (auto rest = live.entries; !rest.empty();) {
      std::size_t count = 0;
      auto const tiles = rest.first(std::min(rest.size(), tiles_at_once));
      for (ClusterList::Entry const entry : tiles) {
        std::size_t const block = entry & live.block_bits;
        if (HWY_UNLIKELY((entry & ClusterList::opens_row) != 0)) {
          of_row = row_charges(charges + block * Shape::block_size, force.prefactor);
        }
        Shape tile;
        reader.read(entry, block, tile);
        auto const of_block = hn::LoadDup128(Tag<Real>(), charges + block * Shape::block_size);
        DOPPIO_UNROLLED
        for (int part = 0; part < Shape::parts; ++part, count += lanes<Real>) {
          auto const r2 = tile.value[part] * unit2;
          auto const product = of_row[part] * of_block;
          auto const acts = hn::AndNot(product == splat<Real>(0), r2 < cutoff2);
          store(hn::IfThenElse(acts, r2, cutoff2), &r2_[count]);
          store(hn::IfThenElseZero(acts, product), factors + count);
        }
      }
      evaluate(force, count, factors);
      factors += count;
      rest = rest.subspan(tiles.size());
    }
    return factors_.data();
  }

 private:
  static HWY_INLINE auto row_charges(Real const* cluster, Real prefactor) {
    auto const slots = widened(hn::LoadU(ClusterTag<Real>(), cluster)) * splat(prefactor);
    typename Shape::template Parts<Vector<Real>> parts;
    DOPPIO_UNROLLED
    for (int part = 0; part < Shape::parts; ++part) {
      parts[part] = permuted(
          slots, [part](int lane) { return part * Shape::height + lane / Shape::block_size; });
    }
    return parts;
  }

  HWY_NOINLINE void evaluate(packed::CoulombForce<Real> const& force, std::size_t count,
                             Real* factors) const {
    for (std::size_t k = 0; k < count; k += width) {
      Wide const r2 = Wide::load_from(&r2_[k]);
      (Wide::load_from(factors + k) * force(r2, Wide(1) / sqrt(r2))).store_to(factors + k);
    }
  }

  AlignedArray<Real> factors_;
  HWY_ALIGN std::array<Real, tiles_at_once * tile_size> r2_{};
};

/// The clusters and the list of the pair loop, for the charges alone.
template <class Real> class ClusterChargeLoop final : public ChargeLoop {
 public:
  double bytes_per_pair() const override { return PlannedList::in_tiles; }

  std::vector<Index> spatial_order(Particles const& owned, double cutoff, double skin) override {
    return layout_.sort(owned, one_class_, cutoff + skin);
  }

  void build(Particles const& owned, Particles const& halo, double cutoff,
             double /*skin*/) override {
    layout_.arrange(owned, halo, one_class_);
    copies_.reset();
    search_(layout_, cutoff, list_);
    list_.add_masks(layout_, owned, halo);
    charges_.assign(static_cast<std::size_t>(layout_.clusters()) * cluster_size, 0);
    members_.assign(charges_.size(), not_found);
    Index member = 0;
    for (Particles const* part : {&owned, &halo}) {
      auto const charge = part->read(column::charge);
      for (std::size_t i = 0; i < part->size(); ++i, ++member) {
        charges_[layout_.slots()[member]] = static_cast<Real>(charge(i));
        members_[layout_.slots()[member]] = member;
      }
    }
  }

  double track(Particles const& owned) override { return copies_.follow_owned(owned); }

  void set_forces(Particles& owned, Ghosts& halo, double farthest,
                  CoulombPair const& pair) override {
    if (pair != pair_) force_ = std::bit_cast<decltype(force_)>(fast_pair_force<Real>(pair));
    pair_ = pair;
    copies_.follow_ghosts(halo.particles());
    double const unit = length_unit<Real>(layout_);
    auto const* masks = list_.masks.data();
    filter_.for_each_piece(list_, copies_.moved2(), farthest, [&](LiveRows const& live) HWY_ATTR {
      KnownFactors<Real> const source{
          factors_(live, masks, copies_, charges_.data(), force_, static_cast<Real>(unit))};
      masks = add_fused_forces(live, masks, source, copies_);
    });
    copies_.hand_over_forces(owned, halo, unit);
  }

  void for_each_pair(Particles const& halo, double farthest, double cutoff,
                     PairVisitor const& visit) override {
    copies_.follow_ghosts(halo);
    auto const* masks = list_.masks.data();
    std::vector<Index> first;
    std::vector<Index> second;
    filter_.for_each_piece(list_, copies_.moved2(), farthest, [&](LiveRows const& live) HWY_ATTR {
      IndexPairs const slots = pick_(live, masks, layout_, copies_, cutoff);
      first.resize(slots.size());
      second.resize(slots.size());
      for (std::size_t k = 0; k < slots.size(); ++k) {
        first[k] = members_[slots.first[k]];
        second[k] = members_[slots.second[k]];
      }
      visit(first, second);
    });
  }

 private:
  PairMatrix one_class_ = PairMatrix::of_one_class();
  ClusterLayout layout_;
  ClusterCopies<Real> copies_{layout_};
  ClusterSearch<Tile<Real>::block_size> search_;
  ClusterList list_;
  GapFilter filter_;
  std::vector<Real> charges_;   ///< by slot
  std::vector<Index> members_;  ///< by slot

  CoulombPair pair_;
  packed::CoulombForce<Real> force_{};
  ChargeFactors<Real> factors_;
  PairPicker<Real> pick_;
};

}  // namespace

std::unique_ptr<ChargeLoop> make_charge_loop(Precision precision) {
  if (precision == Precision::mixed) return std::make_unique<ClusterChargeLoop<float>>();
  return std::make_unique<ClusterChargeLoop<double>>();
}

}  // namespace doppio::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
