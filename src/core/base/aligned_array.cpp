#include "base/aligned_array.hpp"

#include "base/huge_pages.hpp"

#include <hwy/aligned_allocator.h>

#include <cstring>
#include <new>

namespace doppio::detail {

void* allocate_aligned(std::size_t bytes) {
  void* const memory = hwy::AllocateAlignedBytes(bytes, nullptr, nullptr);
  if (memory == nullptr) throw std::bad_alloc();
  prefer_huge_pages(memory, bytes);
  return std::memset(memory, 0, bytes);
}

void FreeAligned::operator()(void* memory) const {
  hwy::FreeAlignedBytes(memory, nullptr, nullptr);
}

}  // namespace doppio::detail
