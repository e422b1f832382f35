#pragma once

#include "cuda/device_state.hpp"

namespace doppio::cuda {

/// Records the fault, and makes its step the last of the run.
__device__ inline void report(Control& control, Step step, FaultCode fault) {
  atomicMin(&control.faults[step & 1].bits, fault.bits);
  atomicMin(&control.last_step, step);
}

/// All members of a term find its fault, and the holder reports it by its place in the row.
__device__ inline void report_bond(DeviceState const& state, Step step, Index home, int place,
                                   bool broken) {
  FaultKind const kind = broken ? FaultKind::broken_bond : FaultKind::collapsed_bond;
  report(*state.control, step, FaultCode::of(kind, state.columns.id(home), place));
}

}  // namespace doppio::cuda
