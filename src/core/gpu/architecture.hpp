#pragma once

#include "gpu/stream.hpp"

#include <cstdint>
#include <vector>

namespace doppio::gpu {

/// In ascending order. Only nvcc knows what an architecture such as "native" stands for.
std::vector<int> built_capabilities();

/// A kernel that shows whether the device runs this build's code: it flips the bits of a value.
void launch_complement(Stream const& stream, std::uint64_t* value);

}  // namespace doppio::gpu
