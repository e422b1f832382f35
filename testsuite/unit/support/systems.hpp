#pragma once

#include "simulation/simulation.hpp"

#include <span>
#include <vector>

namespace doppio::test {

/// Sites of a simple grid that fills `extent`, each moved at random by up to `jitter` spacings.
std::vector<Vec3d> jittered_grid(Vec3d const& extent, double spacing, double jitter, unsigned seed);

/// Components uniform on (-scale, scale).
std::vector<Vec3d> random_vectors(std::size_t count, double scale, unsigned seed);

/// Adds particles with ids 0, `id_step`, 2 `id_step`, ... and returns the ids. Call on all ranks.
std::vector<ParticleId> add_particles(Simulation& simulation, std::span<Vec3d const> positions,
                                      int id_step = 1);

void write(Simulation& simulation, Column<double> column, std::span<ParticleId const> ids,
           std::span<Vec3d const> values);

/// The result is on every rank.
std::vector<Vec3d> read(Simulation const& simulation, Column<double> column,
                        std::span<ParticleId const> ids);

/// The largest norm of a difference.
double largest_difference(std::span<Vec3d const> a, std::span<Vec3d const> b);

}  // namespace doppio::test
