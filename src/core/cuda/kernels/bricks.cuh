#pragma once

// Which rank owns a particle, and which others need it.

#include "cuda/device_state.hpp"

namespace doppio::cuda {

/// Counts bricks along an axis. Along an open one the outer bricks have no end.
__device__ inline double layer_at(DeviceState const& state, double coordinate, int axis) {
  double const layer = floor(coordinate * state.domain.per_width[axis]);
  return state.box.periodic[axis] ? layer : fmax(0.0, fmin(layer, state.domain.shape[axis] - 1.0));
}

/// Of a folded position.
__device__ inline int owner_at(DeviceState const& state, Vec3d const& position) {
  int rank = 0;
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    int const layers = state.domain.shape[axis];
    rank = rank * layers + min(static_cast<int>(layer_at(state, position[axis], axis)), layers - 1);
  }
  return rank;
}

/// Whether `holds(rank)` for any brick within reach of the position.
template <class Test>
__device__ bool any_near_brick(DeviceState const& state, Vec3d const& position, Test holds) {
  Shear const& shear = state.box.shear;
  Vec3i const shape = state.domain.shape;
  double const height = position[shear.normal];
  // Across a sheared boundary any brick of a row may be the nearest.
  bool const slides =
      shear.active && fmin(height, state.box.edges[shear.normal] - height) <= state.domain.reach;
  Vec3i first;
  Vec3i end;
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    int const layers = shape[axis];
    auto const lowest =
        static_cast<int>(layer_at(state, position[axis] - state.domain.reach, axis));
    auto const highest =
        static_cast<int>(layer_at(state, position[axis] + state.domain.reach, axis));
    first[axis] = (lowest % layers + layers) % layers;
    end[axis] =
        first[axis] + (slides && axis == shear.along ? layers : min(highest - lowest + 1, layers));
  }
  for (int x = first.x; x < end.x; ++x) {
    for (int y = first.y; y < end.y; ++y) {
      for (int z = first.z; z < end.z; ++z) {
        if (holds((x % shape.x * shape.y + y % shape.y) * shape.z + z % shape.z)) return true;
      }
    }
  }
  return false;
}

/// The same for the owners of all that a particle is linked to.
template <class Test>
__device__ bool any_linked_owner(DeviceState const& state, Index home, Test holds) {
  for (BondedEntry const& entry : state.bonds.row(home)) {
    for (Index const other : entry.others) {
      if (other != not_found && holds(state.domain.owner[other])) return true;
    }
  }
  for (Index const site : state.sites.followers_of(home)) {
    if (holds(state.domain.owner[site])) return true;
  }
  Index const reference = state.sites.reference_of(home);
  return reference != not_found && holds(state.domain.owner[reference]);
}

/// The same for the other ranks that need an owned particle. The need is mutual: if it has a ghost
/// of another rank in its lists or its bonds, then that rank needs it.
template <class Test>
__device__ bool any_rank_in_need(DeviceState const& state, Index home, Test holds) {
  auto const of_another = [&](int rank) { return rank != state.domain.rank && holds(rank); };
  return any_near_brick(state, state.columns.position.vector(home), of_another) ||
         any_linked_owner(state, home, of_another);
}

}  // namespace doppio::cuda
