#pragma once

#include "cuda/control.hpp"

namespace doppio::cuda {

/// Records the fault, and makes its step the last of the run.
__device__ inline void report(Control& control, Step step, FaultCode fault) {
  atomicMin(&control.faults[step & 1].bits, fault.bits);
  atomicMin(&control.last_step, step);
}

}  // namespace doppio::cuda
