#pragma once

#include "cuda/kernels/kernels.hpp"
#include "gpu/status.hpp"

#include <cuda_runtime.h>

#include <algorithm>

namespace doppio::cuda {

inline constexpr int block_size = 256;
inline constexpr unsigned whole_warp = ~0U;

/// For this many threads, and at least one.
inline int blocks_for(std::size_t threads, int per_block = block_size) {
  return static_cast<int>((std::max<std::size_t>(threads, 1) - 1) / per_block + 1);
}

__device__ inline unsigned thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline unsigned threads_in_grid() { return gridDim.x * blockDim.x; }

template <class Visit> __device__ __forceinline__ void for_each_in_grid(int count, Visit visit) {
  for (unsigned k = thread_index(); k < count; k += threads_in_grid()) visit(k);
}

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
  int threads = block_size;
  bool cooperative = false;
  int rows = 1;  ///< of that many blocks
};

/// For a kernel that strides over `count` particles. Of the script's choice it drops only blocks
/// that would find no work, and threads for which a block has no registers.
template <class Kernel>
LaunchShape shape_for(Kernel* kernel, PartPlacement const& part, Index count) {
  int threads = block_size;
  if (part.threads) {
    cudaFuncAttributes attributes{};
    gpu::check(cudaFuncGetAttributes(&attributes, kernel), "sizing a launch");
    threads = std::min(*part.threads, attributes.maxThreadsPerBlock);
  }
  int const useful_blocks = blocks_for(count, threads);
  return {std::min(part.blocks.value_or(useful_blocks), useful_blocks), threads};
}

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
  cudaLaunchConfig_t const config{.gridDim = dim3(shape.blocks, shape.rows),
                                  .blockDim = dim3(shape.threads),
                                  .stream = launcher.stream.handle(),
                                  .attrs = attributes,
                                  .numAttrs = count};
  gpu::check(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

}  // namespace doppio::cuda
