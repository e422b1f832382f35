#pragma once

#include "engine/engine.hpp"
#include "gpu/context.hpp"
#include "parallel/communicator.hpp"
#include "state/state.hpp"

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace doppio {

using gpu::MathMode;

/// What runs where. The numbers are public.
enum class Acceleration : std::uint8_t {
  none = 0,
  cpu_simd = 1,
  gpu_default = 3,  ///< the only one that falls back
  gpu_library = 4,  ///< particles on the host, with a GPU for the work of libraries
  gpu_cuda = 5,
};

/// A mode's own name comes before the others that it goes by.
inline constexpr std::array<std::pair<std::string_view, Acceleration>, 8> acceleration_names{{
    {"none", Acceleration::none},
    {"cpu-simd", Acceleration::cpu_simd},
    {"gpu-default", Acceleration::gpu_default},
    {"gpu-library", Acceleration::gpu_library},
    {"gpu-cuda", Acceleration::gpu_cuda},
    {"cpu-blas", Acceleration::cpu_simd},
    {"gpu-cublas", Acceleration::gpu_library},
    {"gpu-magma", Acceleration::gpu_library},
}};

std::string_view name_of(Acceleration mode);
constexpr bool is_gpu(Acceleration mode) { return mode >= Acceleration::gpu_default; }

/// The nearest mode that runs on a machine with or without a usable GPU: `mode` itself if it does.
Acceleration fallback(Acceleration mode, bool has_gpu);

struct ModeChoice {
  Acceleration asked = Acceleration::cpu_simd;
  Acceleration in_use = Acceleration::cpu_simd;  ///< never `gpu_default`
  std::string obstacle;                          ///< why it has fallen back to the host, if it has
};

/// Calls `start` with the mode that `asked` stands for. If that throws and `asked` may fall back,
/// it is called again with the next.
ModeChoice choose_mode(Acceleration asked, std::function<void(Acceleration)> const& start);

/// Moves the parts to where a mode has them. Their launch shapes stay.
Placement with_preset(Placement placement, Acceleration mode);

/// Of the parts that run on the host.
Precision host_precision(Acceleration mode, MathMode math_mode);

/// Collective. Throws on all ranks if the engine cannot run here. `mode` chooses the host's loops.
/// Several `threads` go only with a placement that uses no device.
std::unique_ptr<Engine> make_engine(Acceleration mode, MathMode math_mode,
                                    Placement const& placement, int threads, State& state,
                                    Communicator const& ranks, gpu::Context& context);

}  // namespace doppio
