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
  /// If not empty, a fatbin with LTO code whose `kernel` calls functions of the source. They are
  /// optimised as one.
  std::string_view caller = {};
  std::string kernel = {};
};

/// The bytes of a cubin, for `cudaLibraryLoadData`. It needs no driver, and threads may call it
/// side by side. The message of a failure has the compiler's log.
std::string compile_with(Library const& nvrtc, Program const& program);

}  // namespace doppio::gpu
