#pragma once

#include "engine/engine.hpp"
#include "parallel/communicator.hpp"
#include "state/state.hpp"

#include <memory>

namespace doppio::cuda {

/// Collective. Throws if there is no usable GPU. This header needs none of CUDA's.
std::unique_ptr<Engine> make_engine(State& state, Communicator const& ranks, Precision precision);

}  // namespace doppio::cuda
