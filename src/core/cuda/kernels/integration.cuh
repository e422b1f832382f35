#pragma once

#include "base/noise.hpp"
#include "cuda/kernels/faults.cuh"
#include "cuda/kernels/geometry.cuh"

namespace doppio::cuda {

/// Reads what is needed once per step without displacing the gathered positions from the cache.
__device__ inline Vec3d streamed(ColumnView<double> column, Index i) {
  return {__ldcs(&column(i, 0)), __ldcs(&column(i, 1)), __ldcs(&column(i, 2))};
}

/// a + factor b. Spelt out, so that every kernel rounds it the same way.
__device__ inline Vec3d plus_scaled(Vec3d const& a, double factor, Vec3d const& b) {
  return {fma(factor, b.x, a.x), fma(factor, b.y, a.y), fma(factor, b.z, a.z)};
}

/// One particle in the registers of its thread, and the stages that treat it alone.
class Mover {
 public:
  __device__ Mover(DeviceState const& state, Step now, int side, Index i)
      : state_(state),
        now_(now),
        side_(side),
        i_(i),
        position_(streamed(state.sorted.position[side], i)),
        velocity_(streamed(state.sorted.velocity[side], i)),
        anchor_(__ldcs(state.lists.anchor + i)),
        kick_per_force_(0.5 * state.motion.time_step) {
    HomeColumns const& columns = state.columns;
    if (columns.mass) kick_per_force_ /= columns.mass(home());
    if (columns.fixed) [[unlikely]] {
      for (int axis = 0; axis < 3; ++axis) is_fixed_[axis] = columns.fixed(home(), axis) != 0;
    }
  }

  __device__ Index home() const { return state_.sorted.home[i_]; }

  /// Adds the external force and the thermostat, and applies the limits.
  __device__ Vec3d total_force(Vec3d force) const {
    Motion const& motion = state_.motion;
    if (state_.columns.external_force) [[unlikely]]
      force += state_.columns.external_force.vector(home());
    if (motion.has_thermostat) {
      Noise const noise(motion.seed, NoiseStream::langevin_force, motion.noise_offset + now_);
      force += motion.langevin(velocity_, noise.uniform(id()));
    }
    if (!isfinite(norm2(force))) {
      report(*state_.control, now_, FaultCode::of(FaultKind::infinite_force, id()));
      return {};
    }
    return motion.force_cap > 0 ? capped(force, motion.force_cap) : force;
  }

  /// Steepest descent has no kicks.
  __device__ void kick(Vec3d const& force) {
    if (state_.motion.descends) return;
    velocity_ = plus_scaled(velocity_, kick_per_force_, along_free_axes(force));
  }

  __device__ void store_velocity() const { state_.sorted.velocity[side_].set(i_, velocity_); }

  /// Makes the move of the next step, and writes it to the other side. This side stays as it is,
  /// for the other threads, and in case this step turns out to be the last.
  __device__ void move_on(Vec3d const& force, unsigned type_class) {
    kick(force);
    Vec3d const move = state_.motion.descends ? descend(force) : drift();
    position_ = plus_scaled(position_, 1, move);
    uint4 const compact = to_compact(state_.layout.lattice, position_, type_class);
    state_.sorted.position[side_ ^ 1].set(i_, position_);
    state_.sorted.velocity[side_ ^ 1].set(i_, velocity_);
    state_.lists.compact[side_ ^ 1][i_] = compact;
    if (has_left_skin(compact, move)) state_.control->stale_at = now_ + 1;
  }

 private:
  __device__ ParticleId id() const { return static_cast<ParticleId>(anchor_.w); }

  __device__ Vec3d along_free_axes(Vec3d const& vector) const {
    return {is_fixed_.x ? 0 : vector.x, is_fixed_.y ? 0 : vector.y, is_fixed_.z ? 0 : vector.z};
  }

  __device__ Vec3d drift() {
    Vec3d const move = state_.motion.time_step * along_free_axes(velocity_);
    if (state_.box.allows_step(move)) return move;
    report(*state_.control, now_ + 1, FaultCode::of(FaultKind::runaway, id()));
    velocity_ = {};
    return {};
  }

  __device__ Vec3d descend(Vec3d const& total) const {
    SteepestDescent const& descent = state_.motion.descent;
    Vec3d const force = along_free_axes(total);
    if (norm3d(force.x, force.y, force.z) >= descent.f_max) state_.control->unsettled_at = now_ + 1;
    return {descent.displacement(force.x), descent.displacement(force.y),
            descent.displacement(force.z)};
  }

  /// The Lattice would not see a leap by a whole period, so the move is tested too.
  __device__ bool has_left_skin(uint4 compact, Vec3d const& move) const {
    Layout const& layout = state_.layout;
    return norm2(separation(layout.lattice, compact, anchor_)) > layout.half_skin2 ||
           norm2(move) > 4 * layout.half_skin2;
  }

  DeviceState const& state_;
  Step now_;
  int side_;
  Index i_;
  Vec3d position_, velocity_;
  uint4 anchor_;
  double kick_per_force_;
  Vec3<bool> is_fixed_;
};

}  // namespace doppio::cuda
