#include "gpu/buffer.hpp"

#include "base/error.hpp"
#include "gpu/status.hpp"

namespace doppio::gpu::detail {

Allocation allocate(Memory memory, std::size_t bytes) {
  void* address = nullptr;
  if (memory == Memory::pinned) {
    check(cudaMallocHost(&address, bytes), concat("allocating ", bytes, " bytes of pinned memory"));
    return {address, cudaFreeHost};
  }
  check(cudaMalloc(&address, bytes), concat("allocating ", bytes, " bytes on the device"));
  return {address, cudaFree};
}

}  // namespace doppio::gpu::detail
