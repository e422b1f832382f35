#include "cuda/offload/kernel.hpp"

#include "gpu/status.hpp"

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>

namespace doppio::cuda {
namespace {

constexpr int automatic_threads = 128;

__device__ Vec3d row_force(OffloadedTerms const& terms, Index i) {
  auto const arm = [&](Index from, Index to) {
    return terms.box.minimum_image(terms.position.vector(to) - terms.position.vector(from));
  };
  Vec3d force;
  Index const first = terms.row_starts[i];
  Index const count = terms.row_starts[i + 1] - first;
  for (Index place = 0; place < count; ++place) {
    BondedEntry const entry = terms.entries[first + place];
    terms.potentials[entry.slot()].visit([&](auto const& formula) {
      auto const term = evaluate_term(entry, i, formula, arm);
      force += term.force_on(entry.member());
      if ((term.broken || term.collapsed) && entry.is_held()) {
        FaultKind const kind = term.broken ? FaultKind::broken_bond : FaultKind::collapsed_bond;
        atomicMin(&terms.fault->bits, FaultCode::of(kind, terms.id[i], place).bits);
      }
    });
  }
  return force;
}

// The bound caps the registers, so that every block size that a script may set can be launched.
__global__ void __launch_bounds__(PartPlacement::most_threads)
    add_term_forces(__grid_constant__ OffloadedTerms const terms) {
  std::size_t const stride = std::size_t{gridDim.x} * blockDim.x;
  std::size_t const end = terms.owned;
  for (std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < end; i += stride) {
    terms.force.add(i, row_force(terms, static_cast<Index>(i)));
  }
}

}  // namespace

void launch_offloaded_terms(OffloadedTerms const& terms, PartPlacement const& shape,
                            gpu::Stream const& stream) {
  int const threads = shape.threads.value_or(automatic_threads);
  int const useful_blocks = std::max(terms.owned - 1, 0) / threads + 1;
  int const blocks = std::min(shape.blocks.value_or(useful_blocks), useful_blocks);
  cudaLaunchConfig_t const config{
      .gridDim = dim3(blocks), .blockDim = dim3(threads), .stream = stream.handle()};
  gpu::check(cudaLaunchKernelEx(&config, add_term_forces, terms), "launching the bonded kernel");
}

}  // namespace doppio::cuda
