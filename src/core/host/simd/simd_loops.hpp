#pragma once

#include "engine/engine.hpp"
#include "host/loops.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace doppio::host {

/// The loops for the best instruction set that this CPU has. On a CPU with none of those that were
/// compiled they are the scalar loops, which are always double.
Loops simd_loops(Precision precision);

/// The name of that instruction set, as Highway has it: "AVX3" is AVX-512.
std::string simd_target();

/// Highway's bits for the compiled instruction sets that this CPU has, the best first.
std::vector<std::int64_t> simd_targets();

}  // namespace doppio::host
