#pragma once

#include <cstdint>

namespace doppio {

/// The name that a script gives a particle. Unlike its index, it never changes.
using ParticleId = std::int32_t;
inline constexpr ParticleId no_particle = -1;

/// The position of a particle in the columns of one rank.
using Index = std::int32_t;
inline constexpr Index not_found = -1;

namespace limits {

inline constexpr ParticleId highest_id = INT32_MAX - 1;
inline constexpr int highest_type = 999'999;
/// Of the types that have a pair potential. The engines hold a square table of them.
inline constexpr int interacting_types = 2'000;
inline constexpr int bonds_per_particle = 16'384;
inline constexpr int exclusions_per_particle = 16'384;
/// A neighbour list is refused if it passes both.
inline constexpr int neighbours = 10'000;
inline constexpr double bytes_of_crowded_list = 0x1p31;
/// That a script declares for pair formulas.
inline constexpr int particle_parameters = 8;
inline constexpr int species = 16;
inline constexpr int flux_substeps = 1'000'000;
inline constexpr int threads_per_rank = 1'024;
/// RATTLE gives up after this many sweeps.
inline constexpr int rigid_sweeps = 1'000;
/// cuFFT and the kernels count them in 32 bits.
inline constexpr int mesh_points = 1 << 29;
/// Of ELC's Fourier series. A launch has a row of blocks for each.
inline constexpr int slab_modes = 60'000;
/// In an observable, the memory of a correlator, or the result of the polymer builder.
inline constexpr double values_in_a_result = 1e9;
inline constexpr int histogram_bins = 100'000'000;
inline constexpr int structure_factor_order = 200;
/// Particles on one side of a reaction.
inline constexpr int reaction_partners = 1'000;
/// How far a particle may be from the origin, in box edges. Image counts have 32 bits.
inline constexpr double boxes_from_origin = 1e9;
/// A particle that would move farther in one step, in box edges, has run away.
inline constexpr double boxes_per_step = 1e6;

}  // namespace limits
}  // namespace doppio
