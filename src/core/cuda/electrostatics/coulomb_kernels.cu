#include "cuda/electrostatics/coulomb_kernels.hpp"

#include "cuda/electrostatics/coulomb_sums.cuh"
#include "cuda/kernels/launch.cuh"
#include "cuda/kernels/row.cuh"
#include "cuda/kernels/terms.cuh"

#include <type_traits>

namespace doppio::cuda {
namespace {

/// Whether the step has been called off. Waits for the previous kernel.
__device__ bool is_halted(DeviceState const& state, Step now) {
  wait_for_previous_kernel();
  return now > state.control->last_step;
}

__device__ bool is_owned(DeviceState const& state, unsigned i) {
  return i < state.size && state.domain.includes(Share::all, i);
}

__device__ Row near_charges(DeviceState const& state, Index i) {
  return {state.lists, state.charges.slabs[i / warp_size], i};
}

template <class Real> struct NearCharge {
  Vec3<Real> separation;
  Real charge;
};

template <class Real, int known_terms>
__global__ void near_forces(__grid_constant__ DeviceState const state, Step now,
                            __grid_constant__ CoulombForce<Real> const force, bool adds) {
  constexpr bool is_double = std::is_same_v<Real, double>;
  if (is_halted(state, now)) return;
  int const side = state.control->side(now);
  auto const charge_of = [&](unsigned j) -> Real {
    return is_double ? static_cast<Real>(state.charges.charge[j]) : state.charges.in_float[j];
  };
  for_each_in_grid(state.size, [&](Index i) {
    if (!is_owned(state, i)) return;
    Vec3<Real> sum;
    if (charge_of(i) != 0) {
      Viewpoint<Real, is_double> const view(state, side, i);
      near_charges(state, i).for_each_neighbor(
          [&](unsigned j) { return NearCharge<Real>{view(j).separation, charge_of(j)}; },
          [&](NearCharge<Real> const& other, Index j) {
            Real const r2 = norm2(other.separation);
            Real const factor =
                other.charge * force.template operator()<known_terms>(r2, rsqrt(r2));
            if ((j != i) & (r2 < force.cutoff2)) sum += factor * other.separation;
          });
    }
    Vec3d const before = adds ? state.charges.force.vector(i) : Vec3d();
    state.charges.force.set(i, before + converted<double>(force.prefactor * charge_of(i) * sum));
  });
}

__global__ void charged_bonds(__grid_constant__ DeviceState const state, Step now,
                              WarpSums::View sums, bool adds) {
  if (is_halted(state, now)) return;
  CoulombSums own;
  if (Index const i = thread_index(); is_owned(state, i)) {
    Vec3d force = adds ? state.charges.force.vector(i) : Vec3d();
    for_each_charged_bond(
        state, state.control->side(now), i,
        [&](BondedEntry const& entry, Vec3d const& d, double energy, double factor) {
          force += factor * d;
          if (entry.is_held()) own.add(energy, 0, factor, d);
        });
    state.charges.force.set(i, force);
  }
  put(sums, own);
}

__global__ void near_sums(__grid_constant__ DeviceState const state, Step now,
                          WarpSums::View sums) {
  if (is_halted(state, now)) return;
  CoulombSums own;
  if (Index const i = thread_index(); is_owned(state, i)) {
    Viewpoint<double> const view(state, state.control->side(now), i);
    double const half = state.charges.charge[i] / 2;
    near_charges(state, i).for_each_index([&](Index j) {
      own.add_pair(state.charges.pair, half * state.charges.charge[j], view(j).separation);
    });
  }
  put(sums, own);
}

__device__ Phases phases_of(SlabMode const& mode, Vec3d const& position) {
  Phases phases;
  sincos(mode.kx * position.x, &phases.sin_x, &phases.cos_x);
  sincos(mode.ky * position.y, &phases.sin_y, &phases.cos_y);
  return phases;
}

/// A row of blocks for each mode, and the last for the moment.
__global__ void sum_sources(__grid_constant__ DeviceState const state, Step now,
                            __grid_constant__ Corrections const corrections) {
  if (is_halted(state, now)) return;
  Ewald const& ewald = corrections.ewald;
  auto const positions = state.sorted.position[state.control->side(now)];
  double sums[SlabMode::sums] = {};
  for_each_in_grid(state.size, [&](Index i) {
    double const charge = state.charges.charge[i];
    if (charge == 0 || !is_owned(state, i)) return;
    Vec3d const position = positions.vector(i);
    if (blockIdx.y < corrections.mode_count) {
      SlabMode const& mode = corrections.modes[blockIdx.y];
      ewald.slab.add_source(mode, phases_of(mode, position), ewald.height_of(position.z), charge,
                            sums);
      return;
    }
    Vec3d const share =
        ewald.share_of_moment(position, state.columns.image.vector(state.sorted.home[i]));
    for (int axis = 0; axis < 3; ++axis) sums[axis] += charge * share[axis];
  });
#pragma unroll
  for (int k = 0; k < SlabMode::sums; ++k)
    put(corrections.sources, SlabMode::sums * blockIdx.y + k, sums[k]);
}

/// On particle i, if its charge were 1.
__device__ Push correction_at(DeviceState const& state, int side, Index i,
                              Corrections const& corrections) {
  Ewald const& ewald = corrections.ewald;
  auto const positions = state.sorted.position[side];
  Vec3d const position = positions.vector(i);
  double const* const totals = corrections.sources.totals;
  double const* const moment = totals + corrections.moment_slot();
  Push push = ewald.from_moment({moment[0], moment[1], moment[2]}, position.z);
  double const z = ewald.height_of(position.z);
  for (int k = 0; k < corrections.mode_count; ++k) {
    SlabMode const& mode = corrections.modes[k];
    push.add(ewald.slab.from_mode(mode, phases_of(mode, position), z, totals + SlabMode::sums * k));
  }
  if (!ewald.has_images()) return push;
  Viewpoint<double> const view(state, side, i);
  auto const add_images_of = [&](Index j) {
    push.add(ewald.slab.from_near_images(state.charges.pair, view(j).separation, z,
                                         ewald.height_of(positions(j, 2))),
             state.charges.charge[j]);
  };
  add_images_of(i);
  near_charges(state, i).for_each_index(add_images_of);
  return push;
}

__global__ __launch_bounds__(block_size) void correct(
    __grid_constant__ DeviceState const state, Step now,
    __grid_constant__ Corrections const corrections, WarpSums::View sums, bool adds_forces) {
  if (is_halted(state, now)) return;
  Ewald const& ewald = corrections.ewald;
  int const side = state.control->side(now);
  Push push;
  if (Index const i = thread_index(); is_owned(state, i) && state.charges.charge[i] != 0) {
    push.add(correction_at(state, side, i, corrections), state.charges.charge[i]);
    if (adds_forces) state.charges.force.add(i, push.force);
    if (ewald.has_slab &&
        !ewald.slab.holds(ewald.box.fold(state.sorted.position[side](i, 2), 2).inside)) {
      report(*state.control, now,
             FaultCode::of(FaultKind::charge_in_gap, state.columns.id(state.sorted.home[i])));
    }
  }
  put(sums, CoulombSums{push.energy});
}

}  // namespace

template <class Real>
void launch_near_forces(Launcher const& launcher, DeviceState const& state, Step now,
                        CoulombForce<Real> const& force, bool adds) {
  // Enough up to alpha r_cut = 3. An unrolled polynomial takes a third of the instructions.
  constexpr int usual_terms = std::is_same_v<Real, float> ? 14 : 24;
  bool const is_usual = !force.is_screened && force.terms <= usual_terms;
  auto* const kernel = is_usual ? near_forces<Real, usual_terms> : near_forces<Real, 0>;
  launch(launcher, shape_for(kernel, launcher.placement.engine, state.size), kernel, state, now,
         is_usual ? force.with_terms(usual_terms) : force, adds);
}
template void launch_near_forces(Launcher const&, DeviceState const&, Step,
                                 CoulombForce<float> const&, bool);
template void launch_near_forces(Launcher const&, DeviceState const&, Step,
                                 CoulombForce<double> const&, bool);

void launch_charged_bonds(Launcher const& launcher, DeviceState const& state, Step now,
                          WarpSums::View const& sums, bool adds) {
  launch(launcher, {blocks_for(state.size)}, charged_bonds, state, now, sums, adds);
}

void launch_near_sums(Launcher const& launcher, DeviceState const& state, Step now,
                      WarpSums::View const& sums) {
  launch(launcher, {blocks_for(state.size)}, near_sums, state, now, sums);
}

void launch_sources(Launcher const& launcher, DeviceState const& state, Step now,
                    Corrections const& corrections) {
  launch(launcher,
         {.blocks = blocks_for(corrections.threads_per_mode), .rows = corrections.mode_count + 1},
         sum_sources, state, now, corrections);
}

void launch_corrections(Launcher const& launcher, DeviceState const& state, Step now,
                        Corrections const& corrections, WarpSums::View const& sums,
                        bool adds_forces) {
  launch(launcher, {blocks_for(state.size)}, correct, state, now, corrections, sums, adds_forces);
}

}  // namespace doppio::cuda
