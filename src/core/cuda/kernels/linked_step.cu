// The step for pair expressions. The build stops at LTO code, which LinkedPairs joins with the
// expressions at run time.

#include "cuda/kernels/step.cuh"

namespace doppio::cuda {

/// For the expressions.
extern "C" __device__ double property_of(void const* properties, int i, int property,
                                         double fallback) {
  return or_default(
      SortedProperties::Of{static_cast<SortedProperties const*>(properties), i}[property],
      fallback);
}

extern "C" __global__ __launch_bounds__(most_threads<float>, 1) void step_in_float(
    __grid_constant__ DeviceState const state, When when, Ending ending, Share share) {
  step_all<float, PairForm::linked, BondForm::any, false>(state, when, ending, share);
}

extern "C" __global__ __launch_bounds__(most_threads<double>, 1) void step_in_double(
    __grid_constant__ DeviceState const state, When when, Ending ending, Share share) {
  step_all<double, PairForm::linked, BondForm::any, true>(state, when, ending, share);
}

}  // namespace doppio::cuda
