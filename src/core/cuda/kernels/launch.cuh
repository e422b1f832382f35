#pragma once

#include "cuda/kernels/kernels.hpp"
#include "gpu/status.hpp"

#include <cuda_runtime.h>

#include <algorithm>

namespace doppio::cuda {

inline constexpr int block_size = 256;
inline constexpr unsigned whole_warp = ~0U;

/// For a thread per particle, and at least one.
inline int blocks_for(Index particles) { return std::max(particles - 1, 0) / block_size + 1; }

__device__ inline unsigned thread_index() { return blockIdx.x * block_size + threadIdx.x; }

/// Every kernel calls this before it touches memory, since it may have been started early.
__device__ inline void wait_for_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

__device__ inline void let_next_kernel_start() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

struct LaunchShape {
  int blocks;
  bool cooperative = false;
};

template <class... Parameters, class... Arguments>
void launch(Launcher const& launcher, LaunchShape shape, void (*kernel)(Parameters...),
            Arguments const&... arguments) {
  cudaLaunchAttribute attributes[2]{};
  unsigned count = 0;
  if (launcher.overlaps) {
    attributes[count].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[count++].val.programmaticStreamSerializationAllowed = 1;
  }
  if (shape.cooperative) {
    attributes[count].id = cudaLaunchAttributeCooperative;
    attributes[count++].val.cooperative = 1;
  }
  cudaLaunchConfig_t const config{.gridDim = dim3(shape.blocks),
                                  .blockDim = dim3(block_size),
                                  .stream = launcher.stream.handle(),
                                  .attrs = attributes,
                                  .numAttrs = count};
  gpu::check(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

}  // namespace doppio::cuda
