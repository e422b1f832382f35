// The virial on the piston. It has kernels of its own, so that the step kernel needs no registers
// for it.

#include "cuda/kernels/body_thread.cuh"
#include "cuda/kernels/pair_forces.cuh"
#include "cuda/kernels/terms.cuh"
#include "cuda/kernels/warp_sums.cuh"

namespace doppio::cuda {
namespace {

template <class Real, PairForm form>
__device__ double pair_virial(DeviceState const& state, BodyThread const& thread,
                              Vec3d const& coupled) {
  Vec3<Real> diagonal;
  for_each_pair_force<Real, form>(
      state.pairs, Row(state.lists, thread.i), Viewpoint<Real, false>(state, thread.side, thread.i),
      [&](Real factor, Vec3<Real> const& d) {
        diagonal += factor * Vec3<Real>{d.x * d.x, d.y * d.y, d.z * d.z};
      });
  return 0.5 * dot(coupled, converted<double>(diagonal));
}

template <class Real, PairForm form>
__global__ __launch_bounds__(block_size,
                             3) void weigh_pairs(__grid_constant__ DeviceState const state,
                                                 __grid_constant__ BodyState const bodies) {
  BodyThread const thread(state, bodies);
  if (thread.is_halted) return;
  double virial = thread.is_owned ? pair_virial<Real, form>(state, thread, bodies.laws.coupled) : 0;
  if constexpr (std::is_same_v<Real, float>) {
    if (!isfinite(virial))
      virial = pair_virial<double, PairForm::general>(state, thread, bodies.laws.coupled);
  }
  put(bodies.sums, slot::pair_virial, virial);
}

__global__ void weigh_terms(__grid_constant__ DeviceState const state,
                            __grid_constant__ BodyState const bodies) {
  BodyThread const thread(state, bodies);
  if (thread.is_halted) return;
  double virial = 0;
  if (thread.is_owned) {
    for_each_term<1, Bond::most_partners>(
        state, bodies.now, thread.side, thread.i, /*needs_force=*/true,
        [&](BondedEntry const& entry) {
          return entry.is_held() && state.bonds.on_device.contains(entry.kind());
        },
        [&](BondedEntry const&, auto const& term) {
          virial +=
              dot(bodies.laws.coupled, {term.virial(0, 0), term.virial(1, 1), term.virial(2, 2)});
        });
  }
  put(bodies.sums, slot::bond_virial, virial);
}

template <class Real> auto* weighing_kernel(PairForm form) {
  if (form == PairForm::uniform) return weigh_pairs<Real, PairForm::uniform>;
  if (form == PairForm::few_classes || form == PairForm::twelve_six)
    return weigh_pairs<Real, PairForm::twelve_six>;
  return weigh_pairs<Real, PairForm::general>;
}

}  // namespace

void launch_weighing(Launcher const& launcher, DeviceState const& state, BodyState const& bodies,
                     Precision precision) {
  PairForm const form = state.pairs.form;
  launch_for_each_body(
      launcher,
      precision == Precision::mixed ? weighing_kernel<float>(form) : weighing_kernel<double>(form),
      state, bodies);
  if (state.bonds.on_device.any()) launch_for_each_body(launcher, weigh_terms, state, bodies);
}

}  // namespace doppio::cuda
