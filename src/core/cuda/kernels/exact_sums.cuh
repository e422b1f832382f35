#pragma once

#include "cuda/exact_sums.hpp"
#include "cuda/kernels/launch.cuh"

namespace doppio::cuda {

static __device__ __noinline__ void offer(ExactSums::View const& sums, std::size_t sum,
                                          double addend) {
  if (addend == 0) return;
  if (sums.pass == ExactSums::Pass::find_scale) {
    auto const bits = static_cast<unsigned long long>(__double_as_longlong(addend)) << 1U >> 1U;
    if (bits > __ldcg(sums.largest + sum)) atomicMax(sums.largest + sum, bits);
    return;
  }
  double const largest = __longlong_as_double(static_cast<long long>(sums.largest[sum]));
  if (!isfinite(largest)) return;
  double const scaled = ldexp(addend, ExactSums::bits_per_limb - 1 - ilogb(largest));
  double const high = rint(scaled);
  double const low = (scaled - high) * (1 << ExactSums::bits_per_limb);
  ExactSums::Limbs& limbs = sums.limbs[sum * sums.copies + thread_index() % sums.copies];
  atomicAdd(&limbs.high, __double2ll_rn(high));
  atomicAdd(&limbs.low, __double2ll_rn(low));
}

}  // namespace doppio::cuda
