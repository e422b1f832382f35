#include "cuda/make_engine.hpp"

#include "base/error.hpp"
#include "cuda/cuda_engine.hpp"
#include "gpu/device.hpp"

namespace doppio::cuda {

std::unique_ptr<Engine> make_engine(State& state, Communicator const& ranks, Precision precision) {
  gpu::Probe device;
  ranks.fail_together([&] { device = gpu::require_device(); });
  if (ranks.size() > 1) {
    fail(ErrorKind::invalid_state, "'gpu-cuda' runs on one rank, and this System has ",
         ranks.size());
  }
  return std::make_unique<CudaEngine>(state, device, precision);
}

}  // namespace doppio::cuda
