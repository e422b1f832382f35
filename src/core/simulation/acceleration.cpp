#include "simulation/acceleration.hpp"

#include "base/error.hpp"
#include "host/host_engine.hpp"
#include "host/scalar/scalar_loops.hpp"
#include "host/simd/simd_loops.hpp"

#ifdef DOPPIO_WITH_CUDA
#include "cuda/make_engine.hpp"
#include "gpu/device.hpp"
#endif

namespace doppio {

bool gpu_available() {
#ifdef DOPPIO_WITH_CUDA
  return !gpu::obstacle(gpu::probe());
#else
  return false;
#endif
}

std::unique_ptr<Engine> make_engine(Acceleration acceleration, MathMode math_mode, State& state,
                                    Communicator const& ranks) {
  if (acceleration == Acceleration::gpu_cuda) {
#ifdef DOPPIO_WITH_CUDA
    return cuda::make_engine(state, ranks,
                             math_mode == MathMode::fp64 ? Precision::fp64 : Precision::mixed);
#else
    fail(ErrorKind::gpu, "CUDA error: this build of Doppio has no CUDA support");
#endif
  }
  Precision const precision = math_mode == MathMode::mixed ? Precision::mixed : Precision::fp64;
  return std::make_unique<host::HostEngine>(
      state, ranks,
      acceleration == Acceleration::none ? host::scalar_loops() : host::simd_loops(precision));
}

}  // namespace doppio
