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

__device__ inline bool is_near_brick(DeviceState const& state, Vec3d const& position, int rank) {
  Shear const& shear = state.box.shear;
  double const height = position[shear.normal];
  // Across a sheared boundary any brick of a row may be the nearest.
  bool const slides =
      shear.active && fmin(height, state.box.edges[shear.normal] - height) <= state.domain.reach;
  bool near = true;
#pragma unroll
  for (int axis = 2; axis >= 0; --axis) {
    int const layers = state.domain.shape[axis];
    auto const lowest =
        static_cast<int>(layer_at(state, position[axis] - state.domain.reach, axis));
    auto const highest =
        static_cast<int>(layer_at(state, position[axis] + state.domain.reach, axis));
    int const above_lowest = ((rank % layers - lowest) % layers + layers) % layers;
    near &= above_lowest <= highest - lowest || (slides && axis == shear.along);
    rank /= layers;
  }
  return near;
}

__device__ inline bool is_linked_to(DeviceState const& state, Index home, int rank) {
  for (BondedEntry const& entry : state.bonds.row(home)) {
    for (Index const other : entry.others) {
      if (other != not_found && state.domain.owner[other] == rank) return true;
    }
  }
  for (Index const site : state.sites.followers_of(home)) {
    if (state.domain.owner[site] == rank) return true;
  }
  Index const reference = state.sites.reference_of(home);
  return reference != not_found && state.domain.owner[reference] == rank;
}

/// Of an owned particle. This is mutual: if it has a ghost of another rank in its lists or its
/// bonds, then that rank needs it.
__device__ inline bool is_needed_by(DeviceState const& state, Index home, int rank) {
  return rank != state.domain.rank &&
         (is_near_brick(state, state.columns.position.vector(home), rank) ||
          is_linked_to(state, home, rank));
}

}  // namespace doppio::cuda
