#include "gpu/architecture.hpp"
#include "gpu/status.hpp"

namespace doppio::gpu {
namespace {

__global__ void complement(std::uint64_t* value) { *value = ~*value; }

}  // namespace

std::vector<int> built_capabilities() {
  std::vector<int> capabilities{__CUDA_ARCH_LIST__};
  for (int& capability : capabilities) capability /= 10;
  return capabilities;
}

void launch_complement(Stream const& stream, std::uint64_t* value) {
  void* arguments[]{&value};
  check(cudaLaunchKernel(complement, 1, 1, arguments, 0, stream.handle()), "launching a kernel");
}

}  // namespace doppio::gpu
