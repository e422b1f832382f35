#pragma once

#include "cuda/kernels/warp_sums.cuh"
#include "physics/coulomb.hpp"

namespace doppio::cuda {

/// For `fetch_coulomb_sums`.
__device__ inline void put(WarpSums::View const& sums, CoulombSums const& own) {
  put(sums, 0, own.diagonal, own.energy);
  for (int axis = 0; axis < 3; ++axis) put(sums, 4 + axis, own.off_diagonal[axis]);
}

}  // namespace doppio::cuda
