#pragma once

#include "gpu/library.hpp"
#include "gpu/nvrtc.hpp"

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace doppio::gpu {

struct Compilation {
  std::vector<std::string> code;  ///< a cubin for each program
  int compiled = 0;               ///< the others came from the cache
  int most_at_once = 0;
};

/// Takes each program from the cache in `directory`, or compiles it and puts it there, with at most
/// `threads` compilers at a time.
Compilation compile_cached(std::span<Program const> programs, Library& nvrtc,
                           std::filesystem::path const& directory, int threads);

/// The number of cores that this process may use.
int usable_cores();

}  // namespace doppio::gpu
