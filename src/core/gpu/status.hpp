#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

namespace doppio::gpu {

/// Turns a failed CUDA call into an Error. `doing` completes "while ...".
void check(cudaError_t status, std::string_view doing);

}  // namespace doppio::gpu
