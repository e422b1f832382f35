#include "simulation/acceleration.hpp"

#include "base/error.hpp"
#include "cuda/electrostatics/mesh_offload.hpp"
#include "cuda/make_engine.hpp"
#include "cuda/offload/device_terms.hpp"
#include "host/host_engine.hpp"
#include "host/scalar/scalar_loops.hpp"
#include "host/simd/simd_loops.hpp"
#include "host/team_engine.hpp"

#include <algorithm>
#include <utility>

namespace doppio {

std::string_view name_of(Acceleration mode) {
  return std::ranges::find(acceleration_names, mode, [](auto entry) { return entry.second; })
      ->first;
}

Acceleration fallback(Acceleration mode, bool has_gpu) {
  if (is_gpu(mode) && !has_gpu) return Acceleration::cpu_simd;
  return mode == Acceleration::gpu_default ? Acceleration::gpu_cuda : mode;
}

ModeChoice choose_mode(Acceleration asked, std::function<void(Acceleration)> const& start) {
  ModeChoice choice{.asked = asked, .in_use = fallback(asked, /*has_gpu=*/true)};
  try {
    start(choice.in_use);
  } catch (Error const& error) {
    if (asked != Acceleration::gpu_default) throw;
    choice.in_use = fallback(asked, /*has_gpu=*/false);
    choice.obstacle = error.what();
    start(choice.in_use);
  }
  return choice;
}

Placement with_preset(Placement placement, Acceleration mode) {
  for (Part const part : all_parts) placement[part].on_device = mode == Acceleration::gpu_cuda;
  placement.electrostatics.on_device = is_gpu(mode);
  return placement;
}

Precision host_precision(Acceleration mode, MathMode math_mode) {
  bool const is_mixed = mode != Acceleration::none && math_mode == MathMode::mixed;
  return is_mixed ? Precision::mixed : Precision::fp64;
}

std::unique_ptr<Engine> make_engine(Acceleration mode, MathMode math_mode,
                                    Placement const& placement, int threads, State& state,
                                    Communicator const& ranks, gpu::Context& context) {
  if (placement.uses_device()) context.acquire();  // which throws in a build without CUDA
  std::unique_ptr<BondedOffload> offload;
  std::unique_ptr<MeshSolver> mesh;
#ifdef DOPPIO_WITH_CUDA
  auto const scope = context.enter();
  Precision const precision = math_mode == MathMode::fp64 ? Precision::fp64 : Precision::mixed;
  if (placement.engine.on_device) {
    return cuda::make_engine(state, ranks, context, precision, placement);
  }
  if (placement.bonded_on_device().any()) {
    offload = cuda::make_bonded_offload(placement, context.stream());
  }
  if (placement.electrostatics.on_device) {
    mesh = cuda::make_mesh_offload(state, ranks, context, precision, placement);
  }
#endif
  auto const make_loops = [=] {
    return mode == Acceleration::none ? host::scalar_loops()
                                      : host::simd_loops(host_precision(mode, math_mode));
  };
  if (threads > 1) return std::make_unique<host::TeamEngine>(state, ranks, threads, make_loops);
  return std::make_unique<host::HostEngine>(state, ranks, make_loops(), std::move(offload),
                                            std::move(mesh));
}

}  // namespace doppio
