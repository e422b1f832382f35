#pragma once

// The body of the step kernel.

#include "cuda/kernels/bond_forces.cuh"
#include "cuda/kernels/integration.cuh"
#include "cuda/kernels/launch.cuh"
#include "cuda/kernels/pair_forces.cuh"

namespace doppio::cuda {

/// Bounds the registers: a multiprocessor then holds this many threads, in blocks of any size. The
/// gathers need many warps to hide their latency.
template <class Real> constexpr int most_threads = sizeof(Real) == 4 ? 1024 : 768;

/// Returns false, and has changed nothing, if the force is beyond the range of float.
template <class Real, PairForm pair_form, BondForm bond_form, bool shears>
__device__ __forceinline__ bool step_particle(DeviceState const& state, Step now, int side,
                                              Ending ending, Row const& row) {
  Index const i = row.own();
  Viewpoint<Real, shears> const view(state, side, i);
  Vec3<Real> sum;
  for_each_pair_force<Real, pair_form>(
      state.pairs, row, view,
      [&](Real factor, Vec3<Real> const& separation) { sum += factor * separation; });
  sum += bond_force<bond_form>(state, now, side, row, view);
  if (std::is_same_v<Real, float> && !isfinite(sum.x + sum.y + sum.z)) return false;

  Vec3d force = converted<double>(sum);
  if (state.bonds.bending_force) [[unlikely]]
    force += streamed(state.bonds.bending_force, i);
  if (state.charges.force) [[unlikely]]
    force += streamed(state.charges.force, i);

  Mover mover(state, now, side, i);
  force = mover.total_force(force);
  // Steepest descent may converge with the next move, and then keeps this force.
  if (ending != Ending::start_another || state.motion.descends) {
    state.columns.force.set(mover.home(), force);
  }
  if (ending == Ending::store_force) return true;
  mover.kick(force);
  if (ending == Ending::finish_step) {
    mover.store_velocity();
  } else {
    mover.move_on(force, view.type_class());
  }
  return true;
}

/// For an overlap whose force is beyond the range of float. A force cap makes that legitimate.
/// Returns the thread's next particle.
static __device__ __noinline__ unsigned step_particle_in_double(DeviceState const& state, When when,
                                                                Ending ending, Index i) {
  Step const now = state.control->step(when);
  step_particle<double, PairForm::general, BondForm::any, false>(
      state, now, state.control->side(now), ending, Row(state.lists, i));
  return i + threads_in_grid();
}

/// It keeps no value across the call, since that value would live in memory all the time.
template <class Real, PairForm pair_form, BondForm bond_form, bool shears>
__device__ __forceinline__ void step_all(DeviceState const& state, When when, Ending ending,
                                         Share share) {
  let_next_kernel_start();
  wait_for_previous_kernel();
  if constexpr (pair_form == PairForm::few_classes) SharedTable<Real>::of_block().fill(state.pairs);
  for (unsigned i = thread_index(); i < state.size;) {
    Row const row(state.lists, i);
    Control const& control = *state.control;
    Step const now = control.step(when);
    int const side = control.side(now);
    Step const last_touched = ending == Ending::start_another ? now + 1 : now;
    if (last_touched > control.last_step) return;
    bool const is_done =
        !state.domain.includes(share, i) ||
        step_particle<Real, pair_form, bond_form, shears>(state, now, side, ending, row);
    i = is_done ? i + threads_in_grid() : step_particle_in_double(state, when, ending, i);
  }
}

}  // namespace doppio::cuda
