#include "gpu/status.hpp"

#include "base/error.hpp"

namespace doppio::gpu {
namespace {

ErrorKind kind_of(cudaError_t status) {
  if (status == cudaErrorMemoryAllocation) return ErrorKind::out_of_memory;
  if (status == cudaErrorNoKernelImageForDevice) return ErrorKind::unsupported_architecture;
  return ErrorKind::gpu;
}

}  // namespace

void check(cudaError_t status, std::string_view doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // clears it, or another user of CUDA in this thread would find it
  throw Error(kind_of(status), concat("CUDA error: ", cudaGetErrorString(status), " while ", doing),
              FailedCall{"cudart", std::string(doing), status});
}

}  // namespace doppio::gpu
