#include "host/scalar/charge_loop.hpp"

#include "host/reductions.hpp"
#include "neighbors/cell_grid.hpp"

#include <numeric>

namespace doppio::host {

std::vector<Index> ScalarChargeLoop::spatial_order(Particles const& owned, double /*cutoff*/,
                                                   double /*skin*/) {
  std::vector<Index> order(owned.size());
  std::iota(order.begin(), order.end(), 0);
  return order;
}

void ScalarChargeLoop::build(Particles const& owned, Particles const& halo, double cutoff,
                             double skin) {
  built_at_ = joined_positions(owned, halo);
  first_.clear();
  second_.clear();
  CellGrid const grid(built_at_, cutoff + skin);
  for (Index i = 0; i < std::ssize(owned); ++i) {
    grid.for_each_near(built_at_[i], [&](Index j) {
      if (j <= i || norm(built_at_[i] - built_at_[j]) >= cutoff + skin) return;
      first_.push_back(i);
      second_.push_back(j);
    });
  }
}

double ScalarChargeLoop::track(Particles const& owned) { return farthest_move(owned, built_at_); }

void ScalarChargeLoop::set_forces(Particles& owned, Ghosts& halo, double /*farthest*/,
                                  CoulombPair const& pair) {
  owned.zero(column::force);
  halo.particles().zero(column::force);
  auto const positions = joined_positions(owned, halo.particles());
  auto const count = static_cast<Index>(owned.size());
  for (std::size_t k = 0; k < first_.size(); ++k) {
    Index const i = first_[k];
    Particles& others = second_[k] < count ? owned : halo.particles();
    Index const j = second_[k] < count ? second_[k] : second_[k] - count;
    Vec3d const separation = positions[i] - positions[second_[k]];
    double const r = norm(separation);
    double const charges = owned.read(column::charge)(i) * others.read(column::charge)(j);
    Vec3d const force = (charges * pair(r).force / r) * separation;
    owned.write(column::force).add(i, force);
    others.write(column::force).add(j, -force);
  }
}

void ScalarChargeLoop::for_each_pair(Particles const& /*halo*/, double /*farthest*/,
                                     double /*cutoff*/, PairVisitor const& visit) {
  visit(first_, second_);
}

}  // namespace doppio::host
