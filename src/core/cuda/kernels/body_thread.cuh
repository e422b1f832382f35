#pragma once

#include "cuda/kernels/bodies.hpp"
#include "cuda/kernels/faults.cuh"
#include "cuda/kernels/geometry.cuh"
#include "cuda/kernels/launch.cuh"

namespace doppio::cuda {

/// One thread of a kernel that has one for each sorted particle.
class BodyThread {
 public:
  __device__ BodyThread(DeviceState const& state, BodyState const& bodies)
      : state_(state), bodies_(bodies) {
    wait_for_previous_kernel();
    is_halted = bodies.now > state.control->last_step;
    side = state.control->side(bodies.now);
    i = static_cast<Index>(thread_index());
    is_owned = thread_index() < state.size && state.domain.includes(Share::all, i);
  }

  bool is_halted;  ///< the same for all threads
  bool is_owned;
  int side;
  Index i;

  __device__ Body sorted(Index j, int from_side) const {
    return {bodies_.columns, state_.sorted.home[j], state_.sorted.position[from_side].vector(j),
            state_.sorted.velocity[from_side].vector(j)};
  }
  __device__ Body own() const { return sorted(i, side); }
  __device__ Body at_home(Index home) const { return sorted(state_.sort.sorted_index[home], side); }

  __device__ void report(FaultKind kind, Body const& body, int place = 0) const {
    cuda::report(*state_.control, bodies_.now, FaultCode::of(kind, body.id(), place));
  }

  __device__ void store_velocity(Body const& body) const {
    state_.sorted.velocity[side].set(i, body.velocity);
  }

  /// Also asks for new lists if it has left the skin. `offset` is that of the shear which the
  /// position belongs to.
  __device__ void store_position(Body const& body, Vec3d const& before, double offset) const {
    Layout const& layout = state_.layout;
    uint4 const compact =
        to_compact(layout.lattice, body.position, state_.pairs.class_of(body.type()));
    state_.sorted.position[side].set(i, body.position);
    state_.lists.compact[side][i] = compact;

    double const leeway = sqrtf(layout.half_skin2) - bodies_.lost_leeway -
                          fabs(offset - state_.control->offset_at_build);
    // The Lattice would not see a leap by a whole period, so the move is tested too.
    bool const has_left =
        leeway < 0 ||
        norm2(separation(layout.lattice, compact, state_.lists.anchor[i])) > leeway * leeway ||
        norm2(body.position - before) > 4 * layout.half_skin2;
    if (has_left) state_.control->stale_at = bodies_.now;
  }

 private:
  DeviceState const& state_;
  BodyState const& bodies_;
};

/// Calls `visit(j)` for the excluded particles that are here. The lists leave them out.
template <class Visit>
__device__ void for_each_excluded(DeviceState const& state, BodyState const& bodies, Index home,
                                  Visit visit) {
  if (bodies.excluded_homes == nullptr) return;
  Index const* const others = bodies.excluded_homes + state.columns.exclusion_row(home, 0);
  for (int k = 0; k < state.columns.exclusion_row(home, 1); ++k) {
    if (Index const j = state.find(others[k]); j != not_found) visit(j);
  }
}

template <class... Parameters, class... Arguments>
void launch_for_each_body(Launcher const& launcher,
                          void (*kernel)(DeviceState, BodyState, Parameters...),
                          DeviceState const& state, BodyState const& bodies,
                          Arguments const&... arguments) {
  launch(launcher, {blocks_for(state.size)}, kernel, state, bodies, arguments...);
}

}  // namespace doppio::cuda
