#include "support/systems.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

namespace doppio::test {
namespace {

std::vector<double> flattened(std::span<Vec3d const> vectors) {
  std::vector<double> rows;
  for (Vec3d const& v : vectors) rows.insert(rows.end(), {v.x, v.y, v.z});
  return rows;
}

}  // namespace

std::vector<Vec3d> random_vectors(std::size_t count, double scale, unsigned seed) {
  std::mt19937 generator(seed);
  std::uniform_real_distribution<double> uniform(-scale, scale);
  std::vector<Vec3d> vectors(count);
  for (Vec3d& v : vectors) v = {uniform(generator), uniform(generator), uniform(generator)};
  return vectors;
}

std::vector<Vec3d> jittered_grid(Vec3d const& extent, double spacing, double jitter,
                                 unsigned seed) {
  Vec3i sites;
  for (int axis = 0; axis < 3; ++axis) {
    sites[axis] = std::max(1, static_cast<int>(extent[axis] / spacing));
  }
  int const count = sites.x * sites.y * sites.z;
  auto positions = random_vectors(count, jitter * spacing, seed);
  for (int k = 0; k < count; ++k) {
    Vec3i const site{k / (sites.y * sites.z), k / sites.z % sites.y, k % sites.z};
    for (int axis = 0; axis < 3; ++axis)
      positions[k][axis] += site[axis] * extent[axis] / sites[axis];
  }
  return positions;
}

std::vector<ParticleId> add_particles(Simulation& simulation, std::span<Vec3d const> positions,
                                      int id_step) {
  std::vector<ParticleId> ids(positions.size());
  for (std::size_t k = 0; k < ids.size(); ++k) ids[k] = static_cast<ParticleId>(k) * id_step;
  auto const rows = flattened(positions);
  ColumnValues const values{column::position.id, rows};
  simulation.edit_particles().add(ids, {&values, 1});
  return ids;
}

void write(Simulation& simulation, Column<double> column, std::span<ParticleId const> ids,
           std::span<Vec3d const> values) {
  auto const rows = flattened(values);
  ColumnValues const change{column.id, rows};
  simulation.edit_particles().write(ids, {&change, 1});
}

std::vector<Vec3d> read(Simulation const& simulation, Column<double> column,
                        std::span<ParticleId const> ids) {
  std::vector<double> rows(3 * ids.size());
  simulation.read_particles().read(column, ids, rows);
  simulation.ranks().sum(rows);
  std::vector<Vec3d> vectors(ids.size());
  for (std::size_t k = 0; k < ids.size(); ++k) {
    vectors[k] = {rows[3 * k], rows[3 * k + 1], rows[3 * k + 2]};
  }
  return vectors;
}

double largest_difference(std::span<Vec3d const> a, std::span<Vec3d const> b) {
  double largest = a.size() == b.size() ? 0 : std::numeric_limits<double>::infinity();
  for (std::size_t k = 0; k < std::min(a.size(), b.size()); ++k) {
    double const difference = std::sqrt(norm2(a[k] - b[k]));
    if (std::isnan(difference)) return difference;
    largest = std::max(largest, difference);
  }
  return largest;
}

}  // namespace doppio::test
