#pragma once

#include "cuda/kernels/launch.cuh"
#include "cuda/warp_sums.hpp"

namespace doppio::cuda {

__device__ inline double sum_over_warp(double value) {
  for (int distance = 1; distance < warp_size; distance *= 2)
    value += __shfl_xor_sync(whole_warp, value, distance);
  return value;
}

/// All threads of a kernel with one for each particle call this, also those past the end.
__device__ inline void put(WarpSums::View const& sums, int slot, double value) {
  if (__any_sync(whole_warp, value != 0)) value = sum_over_warp(value);
  if (threadIdx.x % warp_size == 0)
    sums.shares[slot * sums.warps + thread_index() / warp_size] = value;
}

/// Into four slots.
__device__ inline void put(WarpSums::View const& sums, int first, Vec3d const& vector,
                           double fourth) {
  for (int axis = 0; axis < 3; ++axis) put(sums, first + axis, vector[axis]);
  put(sums, first + 3, fourth);
}

}  // namespace doppio::cuda
