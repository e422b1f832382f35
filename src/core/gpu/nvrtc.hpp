#pragma once

#include "gpu/library.hpp"

#include <string>
#include <vector>

namespace doppio::gpu {

/// CUDA C++ to be compiled at run time.
struct Program {
  std::string source;
  std::vector<std::string> options;
  int capability = 0;
};

/// The bytes of a cubin, for `cudaLibraryLoadData`. It needs no driver, and threads may call it
/// side by side. The message of a failure has the compiler's log.
std::string compile_with(Library const& nvrtc, Program const& program);

}  // namespace doppio::gpu
