#pragma once

#include "engine/engine.hpp"
#include "engine/placement.hpp"
#include "gpu/context.hpp"
#include "parallel/communicator.hpp"
#include "state/state.hpp"

#include <memory>

namespace doppio::cuda {

/// Collective. `context` holds its device, which is current now, during each call of the engine,
/// and when the engine is destroyed. This header needs none of CUDA's.
std::unique_ptr<Engine> make_engine(State& state, Communicator const& ranks, gpu::Context& context,
                                    Precision precision, Placement const& placement);

}  // namespace doppio::cuda
