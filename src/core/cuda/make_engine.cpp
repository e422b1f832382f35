#include "cuda/make_engine.hpp"

#include "base/error.hpp"
#include "cuda/cuda_engine.hpp"
#include "gpu/device.hpp"

namespace doppio::cuda {

std::unique_ptr<Engine> make_engine(State& state, Communicator const& ranks, Precision precision) {
  gpu::Probe device;
  ranks.fail_together([&] { device = gpu::require_device(); });
  Placement const placement{
      .engine = {true}, .bonds = {true}, .angles = {true}, .dihedrals = {true}};
  return std::make_unique<CudaEngine>(state, ranks, device, precision, placement);
}

}  // namespace doppio::cuda
