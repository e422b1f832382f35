#include "gpu/status.hpp"

#include "base/error.hpp"

namespace doppio::gpu {

void check(cudaError_t status, std::string_view doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // clears it, or another user of CUDA in this thread would find it
  fail(ErrorKind::gpu, "CUDA error: ", cudaGetErrorString(status), " while ", doing);
}

}  // namespace doppio::gpu
