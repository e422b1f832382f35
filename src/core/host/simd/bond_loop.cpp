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

class MinimumImage {
 public:
  HWY_INLINE explicit MinimumImage(Box const& box) {
    Point edges{};
    Point per_edge{};
    for (int axis = 0; axis < 3; ++axis) {
      edges.values[axis] = box.edges[axis];
      // Rounded down, so that exactly half an edge stays as it is, as it does in Box.
      if (box.periodic[axis]) per_edge.values[axis] = std::nextafter(1 / box.edges[axis], 0);
    }
    edges_ = load(edges);
    per_edge_ = load(per_edge);
  }

  HWY_INLINE hn::Vec<PointTag> operator()(hn::Vec<PointTag> difference) const {
    return hn::NegMulAdd(hn::Round(difference * per_edge_), edges_, difference);
  }

 private:
  hn::Vec<PointTag> edges_, per_edge_;
};

struct ShearedImage {
  Box const& box;

  HWY_INLINE hn::Vec<PointTag> operator()(hn::Vec<PointTag> difference) const {
    Point point{};
    store(difference, point);
    Vec3d const nearest = box.minimum_image({point.values[0], point.values[1], point.values[2]});
    return load(Point{nearest.x, nearest.y, nearest.z});
  }
};

/// Also writes up to three points past the last.
void copy_positions(Particles const& particles, Point* points) {
  PointTag const d;
  auto const position = particles.read(column::position);
  for (std::size_t i = 0, end = particles.size(); i < end; i += 4) {
    hn::StoreInterleaved4(hn::Load(d, &position(i, 0)), hn::Load(d, &position(i, 1)),
                          hn::Load(d, &position(i, 2)), hn::Zero(d), d, points[i].values.data());
  }
}

/// Adds the first sums to the forces of the particles, and leaves all at zero.
void hand_over(AlignedArray<Point>& sums, Particles& particles) {
  auto const force = particles.write(column::force);
  Point* sum = sums.data();
  for (std::size_t i = 0, end = particles.size(); i < end; i += lanes<double>) {
    auto const components = load_components(sum);
    for (int axis = 0; axis < 3; ++axis) {
      store(load(&force(i, axis)) + components[axis], &force(i, axis));
    }
    for (int k = 0; k < lanes<double>; ++k) store(hn::Zero(PointTag()), *sum++);
  }
  std::fill(sum, sums.end(), Point{});
}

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
    positions_.resize(state.particles.size() + partners.size());
    sums_.resize(hwy::RoundUpTo(positions_.size(), lanes<double>));
  }

  void add_forces(State& state, Particles const& partners, FaultLog& faults) override {
    auto const scatter = [&](Group const&, IndexPairs bonds, Batch const& batch)
                             DOPPIO_INLINED { batch.add_forces(bonds, sums_.data()); };
    for_each_batch<false>(state, partners, faults, scatter);
    if (!groups_.empty()) hand_over(sums_, state.particles);
  }

  void measure(State const& state, Particles const& partners, Measurement& measurement,
               FaultLog& faults) override {
    auto const sum = [&](Group const& group, IndexPairs, Batch const& batch) {
      if (group.held_here) batch.add_to(measurement, Measurement::bond_term(group.slot));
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
    copy_positions(state.particles, positions_.data());
    copy_positions(partners, positions_.data() + state.particles.size());

    MinimumImage const minimum_image(*state.box);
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
        if (state.box->shear.active) {
          batch.fill(bonds, positions_.data(), ShearedImage{*state.box});
        } else {
          batch.fill(bonds, positions_.data(), minimum_image);
        }
        packed::visit_twin<packed::BondPotential>(potential, evaluate_batch);
        for (auto const& [kind, place] : flaws) {
          faults.report(BondGroups::fault(kind, group, begin + place, state, partners));
        }
        flaws.clear();
        visit(group, bonds, batch);
      }
    }
  }

  BondGroups groups_;
  AlignedArray<Point> positions_;
  AlignedArray<Point> sums_;  ///< zero between calls
};

}  // namespace

std::unique_ptr<BondLoop> make_bond_loop() { return std::make_unique<BatchedBondLoop>(); }

}  // namespace doppio::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
