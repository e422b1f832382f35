#include "host/scalar/pair_loop.hpp"

#include "neighbors/cell_grid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace doppio::host {
namespace {

std::vector<Vec3d> joined_positions(Particles const& owned, Particles const& halo) {
  std::vector<Vec3d> joined;
  joined.reserve(owned.size() + halo.size());
  for (Particles const* part : {&owned, &halo}) {
    auto const position = part->read(column::position);
    for (std::size_t i = 0; i < part->size(); ++i) joined.push_back(position.vector(i));
  }
  return joined;
}

std::vector<int> joined(Column<std::int32_t> column, Particles const& owned,
                        Particles const& halo) {
  std::vector<int> joined;
  joined.reserve(owned.size() + halo.size());
  for (Particles const* part : {&owned, &halo}) {
    auto const values = part->read(column);
    for (std::size_t i = 0; i < part->size(); ++i) joined.push_back(values.value_or(i, 0));
  }
  return joined;
}

}  // namespace

double ScalarPairLoop::preferred_skin(double cutoff, double /*density*/) const {
  return 0.25 * cutoff;
}

std::vector<Index> ScalarPairLoop::spatial_order(Particles const& owned,
                                                 PairMatrix const& /*matrix*/, double range) {
  auto const position = owned.read(column::position);
  auto const id = owned.read(column::id);
  std::vector<std::pair<CellGrid::Cell, ParticleId>> keys(owned.size());
  for (std::size_t i = 0; i < owned.size(); ++i) {
    keys[i] = {CellGrid::cell_of(position.vector(i), range), id(i)};
  }
  std::vector<Index> order(owned.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](Index a, Index b) { return keys[a] < keys[b]; });
  return order;
}

void ScalarPairLoop::build(Particles const& owned, Particles const& halo, PairMatrix const& matrix,
                           double skin) {
  matrix_ = &matrix;
  built_at_ = joined_positions(owned, halo);
  classes_ = joined(column::type, owned, halo);
  for (int& type : classes_) type = matrix.class_of(type);
  auto const ids = joined(column::id, owned, halo);

  pairs_.clear();
  CellGrid const grid(built_at_, matrix.longest_range() + skin);
  for (Index i = 0; i < std::ssize(owned); ++i) {
    if (classes_[i] == matrix.inert()) continue;
    auto const excluded = owned.exclusions(i);
    grid.for_each_near(built_at_[i], [&](Index j) {
      if (j <= i) return;
      double const cutoff = matrix(classes_[i], classes_[j]).range;
      bool const near = norm2(built_at_[i] - built_at_[j]) < (cutoff + skin) * (cutoff + skin);
      if (cutoff > 0 && near && !std::ranges::binary_search(excluded, ids[j])) {
        pairs_.emplace_back(i, j);
      }
    });
  }
}

double ScalarPairLoop::track(Particles const& owned) {
  auto const position = owned.read(column::position);
  double farthest2 = 0;
  for (std::size_t i = 0; i < owned.size(); ++i) {
    farthest2 = std::max(farthest2, norm2(position.vector(i) - built_at_[i]));
  }
  return std::sqrt(farthest2);
}

template <class Visit>
void ScalarPairLoop::for_each_pair(Particles const& owned, Particles const& halo,
                                   Visit visit) const {
  auto const position = joined_positions(owned, halo);
  for (auto const& [i, j] : pairs_) {
    auto const& entry = (*matrix_)(classes_[i], classes_[j]);
    Vec3d const separation = position[i] - position[j];
    double const r = std::sqrt(norm2(separation));
    if (r >= entry.range) continue;
    auto const [energy, force] = entry(r);
    visit(i, j, separation, energy, force == 0 ? 0 : force / r);
  }
}

void ScalarPairLoop::set_forces(Particles& owned, Ghosts& halo, double /*farthest*/) {
  std::vector<Vec3d> sums(built_at_.size());
  for_each_pair(owned, halo.particles(),
                [&](Index i, Index j, Vec3d const& separation, double /*energy*/, double factor) {
                  sums[i] += factor * separation;
                  sums[j] -= factor * separation;
                });
  auto const on_owned = owned.write(column::force);
  auto const on_ghosts = halo.forces();
  for (std::size_t i = 0; i < owned.size(); ++i) on_owned.set(i, sums[i]);
  for (std::size_t i = owned.size(); i < sums.size(); ++i) on_ghosts.set(i - owned.size(), sums[i]);
}

void ScalarPairLoop::measure(Particles const& owned, Particles const& halo, double /*farthest*/,
                             Measurement& measurement) {
  auto const molecule = joined(column::molecule, owned, halo);
  for_each_pair(owned, halo,
                [&](Index i, Index j, Vec3d const& separation, double energy, double factor) {
                  auto const term =
                      measurement.pair_term(classes_[i], classes_[j], molecule[i] == molecule[j]);
                  measurement.add(term, energy, factor, separation);
                });
}

}  // namespace doppio::host
