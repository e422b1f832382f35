#include "cuda/kernels/warp_sums.cuh"

namespace doppio::cuda {
namespace {

constexpr int warps_per_block = block_size / warp_size;

std::size_t warps_for(std::size_t particles) {
  return std::size_t{warps_per_block} * blocks_for(particles);
}

/// A block for each slot.
__global__ void add_shares(WarpSums::View sums, int first, std::size_t used_warps) {
  wait_for_previous_kernel();
  __shared__ double of_warp[warps_per_block];
  int const slot = first + static_cast<int>(blockIdx.x);
  double sum = 0;
  for (std::size_t k = threadIdx.x; k < used_warps; k += block_size)
    sum += sums.shares[slot * sums.warps + k];
  sum = sum_over_warp(sum);
  if (threadIdx.x % warp_size == 0) of_warp[threadIdx.x / warp_size] = sum;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int k = 1; k < warps_per_block; ++k) sum += of_warp[k];
  sums.totals[slot] = sum;
}

}  // namespace

void WarpSums::reset(int slots, std::size_t most_particles) {
  warps_ = warps_for(most_particles);
  shares_.assign_zeros(slots * warps_, launcher_.stream);
  totals_.resize(slots);
}

void WarpSums::add_up(int first, int count, Index particles) const {
  if (count > 0) launch(launcher_, {count}, add_shares, view(), first, warps_for(particles));
}

std::vector<double> WarpSums::fetch(int first, int count, Index particles) const {
  add_up(first, count, particles);
  std::vector<double> totals(count);
  launcher_.stream.copy(totals.data(), totals_.data() + first, count * sizeof(double));
  launcher_.stream.wait();
  return totals;
}

void WarpSums::replace_totals(int first, std::vector<double> const& totals) const {
  launcher_.stream.copy(totals_.data() + first, totals.data(), totals.size() * sizeof(double));
}

}  // namespace doppio::cuda
