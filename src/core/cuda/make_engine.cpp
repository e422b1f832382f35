#include "cuda/make_engine.hpp"

#include "cuda/cuda_engine.hpp"

namespace doppio::cuda {

std::unique_ptr<Engine> make_engine(State& state, Communicator const& ranks, gpu::Context& context,
                                    Precision precision, Placement const& placement) {
  std::unique_ptr<Engine> engine;
  ranks.fail_together(
      [&] { engine = std::make_unique<CudaEngine>(state, ranks, context, precision, placement); });
  return engine;
}

}  // namespace doppio::cuda
