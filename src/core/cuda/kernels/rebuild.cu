#include "cuda/kernels/launch.cuh"
#include "cuda/kernels/list_build.cuh"
#include "cuda/kernels/sort.cuh"

namespace doppio::cuda {
namespace {

/// Fewer blocks meet sooner at the barriers, and leave sooner from a step that needs no lists.
constexpr int largest_block = 2 * block_size;
constexpr int blocks_per_multiprocessor = 2;

/// Warps take further work as they finish, since some parts of a system are denser than others.
template <bool is_plain> __device__ void build_lists(DeviceState const& state, Step now, int side) {
  unsigned const lane = threadIdx.x % warp_size;
  for (unsigned slab = thread_index() / warp_size; slab * warp_size < state.size;) {
    Index const i = slab * warp_size + lane;
    build_slab<is_plain>(state, now, side, i);
    if constexpr (!is_plain) {
      if (state.charges.slabs != nullptr) build_slab<false, true>(state, now, side, i);
    }
    if (lane == 0) slab = atomicAdd(&state.control->slabs_taken, 1);
    slab = __shfl_sync(whole_warp, slab, 0);
  }
}

/// All blocks must decide alike whether to go on. So what they decide by is changed only behind a
/// barrier, or in a way that leaves the decision as it is.
template <bool is_plain>
__global__ __launch_bounds__(largest_block, blocks_per_multiprocessor) void rebuild(
    __grid_constant__ DeviceState const state, When when, bool after_move) {
  wait_for_previous_kernel();
  Control& control = *state.control;
  Step const now = control.step(when);
  bool const leads = thread_index() == 0;
  if (now > control.last_step) return;

  Motion const& motion = state.motion;
  if (after_move && motion.descends && motion.descent.f_max > 0 && control.unsettled_at != now) {
    if (leads) {
      control.converged = true;
      control.last_step = now - 1;
    }
    return;
  }
  if (control.stale_at != now && now - control.built_at < state.lists.longest_life) return;

  int const side = control.side(now);
  if (leads) {
    control.list_chunks = 0;
    control.crowd = {};
    control.slabs_taken = threads_in_grid() / warp_size;
  }
  sort_particles(state, now, side);
  if (leads) {
    ++control.builds;
    control.built_at = now;
    control.stale_at = never;
    control.offset_at_build = state.box.shear.offset;
  }
  build_lists<is_plain>(state, now, side ^ 1);
}

}  // namespace

Launcher::Launcher(gpu::Context const& context) : stream(context.stream()) {
  gpu::Device const& device = context.device();
  cudaFuncAttributes attributes{};
  cudaError_t const status = cudaFuncGetAttributes(&attributes, rebuild<true>);
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
    gpu::fail_unsupported(device);
  }
  gpu::check(status, "loading the kernels");
  // Code that was compiled for an older architecture would not wait for the previous kernel.
  overlaps = std::min(attributes.ptxVersion, context.compute_capability_target()) >= 90;

  int fewest = blocks_per_multiprocessor;
  for (auto* const kernel : {rebuild<true>, rebuild<false>}) {
    int blocks = 0;
    gpu::check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, largest_block, 0),
               "sizing a launch");
    fewest = std::min(fewest, blocks);
  }
  resident_blocks = fewest * device.multiprocessors;
}

void launch_rebuild(Launcher const& launcher, DeviceState const& state, When when,
                    bool after_move) {
  bool const is_plain =
      !state.box.shear.active && state.pairs.giant_count == 0 && state.charges.slabs == nullptr;
  // Smaller blocks spread a small system over more multiprocessors.
  int const threads =
      blocks_for(state.size) <= launcher.resident_blocks ? block_size : largest_block;
  int const blocks = std::min(blocks_for(state.size, threads), launcher.resident_blocks);
  launch(launcher, {.blocks = blocks, .threads = threads, .cooperative = true},
         is_plain ? rebuild<true> : rebuild<false>, state, when, after_move);
}

}  // namespace doppio::cuda
