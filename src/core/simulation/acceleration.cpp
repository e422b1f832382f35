#include "simulation/acceleration.hpp"

#include "base/error.hpp"
#include "host/host_engine.hpp"
#include "host/scalar/scalar_loops.hpp"

namespace doppio {

bool gpu_available() { return false; }

std::unique_ptr<Engine> make_engine(Acceleration acceleration, MathMode /*math_mode*/, State& state,
                                    Communicator const& ranks) {
  if (acceleration == Acceleration::gpu_cuda) {
    fail(ErrorKind::gpu, "CUDA error: this build of Doppio has no CUDA support");
  }
  return std::make_unique<host::HostEngine>(state, ranks, host::scalar_loops());
}

}  // namespace doppio
