#include "host/scalar/pair_loop.hpp"

#include "base/ordering.hpp"
#include "host/reductions.hpp"
#include "neighbors/cell_grid.hpp"

#include <utility>

namespace doppio::host {

double ScalarPairLoop::preferred_skin(double cutoff, double /*density*/) const {
  return 0.25 * cutoff;
}

std::vector<Index> ScalarPairLoop::spatial_order(Particles const& owned,
                                                 PairMatrix const& /*matrix*/, double range) {
  auto const position = owned.read(column::position);
  auto const id = owned.read(column::id);
  return ordered_by(owned.size(), [&](Index i) {
    return std::pair(CellGrid::cell_of(position.vector(i), range), id(i));
  });
}

void ScalarPairLoop::build(Particles const& owned, Particles const& halo, PairMatrix const& matrix,
                           double skin) {
  built_at_ = joined_positions(owned, halo);
  pairs_.reset(owned, halo, matrix);
  CellGrid const grid(built_at_, matrix.longest_range() + skin);
  for (Index i = 0; i < std::ssize(owned); ++i) {
    if (pairs_.class_of(i) == matrix.inert()) continue;
    grid.for_each_near(built_at_[i], [&](Index j) {
      if (j <= i) return;
      double const cutoff = pairs_.entry(i, j).range;
      bool const near = norm2(built_at_[i] - built_at_[j]) < (cutoff + skin) * (cutoff + skin);
      if (cutoff > 0 && near && !pairs_.are_excluded(owned, i, j))
        pairs_.add(i, j, /*excluded=*/false);
    });
  }
}

double ScalarPairLoop::track(Particles const& owned) { return farthest_move(owned, built_at_); }

void ScalarPairLoop::set_forces(Particles& owned, Ghosts& halo, double /*farthest*/, Box const& box,
                                PairBath const& bath) {
  owned.zero(column::force);
  halo.particles().zero(column::force);
  pairs_.add_forces(owned, halo.particles(), box, bath);
}

void ScalarPairLoop::measure(Particles const& owned, Particles const& halo, double /*farthest*/,
                             Measurement& measurement) {
  pairs_.measure(owned, halo, Box(), measurement);
}

}  // namespace doppio::host
