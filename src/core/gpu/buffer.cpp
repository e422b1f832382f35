#include "gpu/buffer.hpp"

#include "base/error.hpp"
#include "gpu/status.hpp"

namespace doppio::gpu::detail {

void* allocate_on_device(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), concat("allocating ", bytes, " bytes on the device"));
  return memory;
}

void* allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), "allocating pinned memory");
  return memory;
}

}  // namespace doppio::gpu::detail
