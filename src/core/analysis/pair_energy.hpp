#pragma once

#include "base/quaternion.hpp"
#include "engine/pair_matrix.hpp"
#include "parallel/communicator.hpp"
#include "physics/pair_geometry.hpp"
#include "state/state.hpp"

namespace doppio {

/// Of all pair potentials of an entry. The separation leads from the second particle to the first.
template <class Pair>
double pair_energy(PairMatrix::Entry const& entry, Vec3d const& separation, Quaternion const& first,
                   Quaternion const& second, Pair const& properties) {
  if (norm2(separation) >= entry.range * entry.range) return 0;
  double energy = entry(norm(separation), properties).energy;
  if (auto const* const formula = entry.find<GayBerne>()) {
    energy += oriented_pair(*formula, separation, first.director(), second.director()).energy;
  }
  return energy;
}

/// Collective. The sum over all pairs that the particle is in, apart from excluded ones.
double pair_energy_of(ParticleId id, State const& state, Communicator const& ranks);

}  // namespace doppio
