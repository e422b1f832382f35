#include "gpu/device.hpp"

#include <algorithm>

namespace doppio::gpu {

// Only nvcc knows what an architecture such as "native" stands for.
int lowest_built_capability() { return std::min({__CUDA_ARCH_LIST__}) / 10; }

}  // namespace doppio::gpu
