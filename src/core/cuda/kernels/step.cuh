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

template <class Real, PairForm form, class View>
__device__ __forceinline__ Vec3<Real> interaction_force(DeviceState const& state, Step now,
                                                        int side, Row const& row,
                                                        View const& view) {
  Vec3<Real> of_pairs;
  for_each_pair_force<Real, form>(
      state.pairs, row, view,
      [&](Real factor, Vec3<Real> const& separation) { of_pairs += factor * separation; });
  return of_pairs + bond_force(state, now, side, row, view);
}

/// For an overlap whose force is beyond the range of float. A force cap makes that legitimate.
static __device__ __noinline__ Vec3d interaction_force_in_double(DeviceState const& state, Step now,
                                                                 int side, Index i) {
  return interaction_force<double, PairForm::general>(state, now, side, Row(state.lists, i),
                                                      Viewpoint<double, false>(state, side, i));
}

template <class Real, PairForm form, bool shears>
__device__ __forceinline__ void step_particle(DeviceState const& state, When when, Ending ending,
                                              Index i) {
  Row const row(state.lists, i);
  Control const& control = *state.control;
  Step const now = control.step(when);
  int const side = control.side(now);
  Step const last_touched = ending == Ending::start_another ? now + 1 : now;
  if (last_touched > control.last_step) return;

  Viewpoint<Real, shears> const view(state, side, i);
  Vec3<Real> const sum = interaction_force<Real, form>(state, now, side, row, view);
  Vec3d force = converted<double>(sum);
  if constexpr (std::is_same_v<Real, float>) {
    if (!isfinite(sum.x + sum.y + sum.z)) force = interaction_force_in_double(state, now, side, i);
  }

  if (state.bonds.bending_force) force += streamed(state.bonds.bending_force, i);
  if (state.charges.force) force += streamed(state.charges.force, i);

  Mover mover(state, now, side, i);
  force = mover.total_force(force);
  // Steepest descent may converge with the next move, and then keeps this force.
  if (ending != Ending::start_another || state.motion.descends) {
    state.columns.force.set(mover.home(), force);
  }
  if (ending == Ending::store_force) return;
  mover.kick(force);
  if (ending == Ending::finish_step) {
    mover.store_velocity();
  } else {
    mover.move_on(force, view.type_class());
  }
}

template <class Real, PairForm form, bool shears>
__device__ __forceinline__ void step_all(DeviceState const& state, When when, Ending ending,
                                         Share share) {
  let_next_kernel_start();
  wait_for_previous_kernel();
  if constexpr (form == PairForm::few_classes) SharedTable<Real>::of_block().fill(state.pairs);
  for_each_in_grid(state.size, [&](Index i) {
    if (state.domain.includes(share, i)) step_particle<Real, form, shears>(state, when, ending, i);
  });
}

}  // namespace doppio::cuda
