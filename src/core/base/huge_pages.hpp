#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace doppio {

/// For new memory. Faulting a large buffer in by small pages takes longer than filling it.
inline void prefer_huge_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{1} << 21U;
  if (std::align(huge_page, huge_page, memory, bytes) == nullptr) return;
  madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

}  // namespace doppio
