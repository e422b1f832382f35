#pragma once

#include "engine/bonded_offload.hpp"
#include "engine/placement.hpp"

#include <memory>

namespace doppio::gpu {
class Stream;
}

namespace doppio::cuda {

/// Runs the bonded kinds that `placement` has on the device for an engine on the host. The stream
/// must outlive the result. This header needs none of CUDA's.
std::unique_ptr<BondedOffload> make_bonded_offload(Placement const& placement,
                                                   gpu::Stream const& stream);

}  // namespace doppio::cuda
