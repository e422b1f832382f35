#pragma once

#include "engine/engine.hpp"
#include "parallel/communicator.hpp"
#include "state/state.hpp"

#include <cstdint>
#include <memory>

namespace doppio {

/// Which engine runs the step. The numbers are public.
enum class Acceleration : std::uint8_t { none = 0, cpu_simd = 1, gpu_cuda = 5 };

enum class MathMode : std::uint8_t {
  automatic,  ///< double on the host, mixed on the device
  fp64,
  mixed,
};

/// Whether this process can use a GPU. It creates no CUDA context.
bool gpu_available();

/// Collective. Throws on all ranks if the engine cannot run here. The scalar one is always double.
std::unique_ptr<Engine> make_engine(Acceleration acceleration, MathMode math_mode, State& state,
                                    Communicator const& ranks);

}  // namespace doppio
