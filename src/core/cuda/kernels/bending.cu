// Angles and dihedrals have kernels of their own. In the step kernel their registers would slow
// down every system that has none.

#include "cuda/kernels/launch.cuh"
#include "cuda/kernels/terms.cuh"

namespace doppio::cuda {
namespace {

template <BondedKind kind>
__global__ void bend(__grid_constant__ DeviceState const state, When when, Share share, bool adds) {
  wait_for_previous_kernel();
  Step const now = state.control->step(when);
  if (now > state.control->last_step) return;
  int const side = state.control->side(now);
  for_each_in_grid(state.size, [&](Index i) {
    if (!state.domain.includes(share, i)) return;
    Vec3d force = adds ? state.bonds.bending_force.vector(i) : Vec3d();
    constexpr auto partners = static_cast<int>(kind);
    for_each_term<partners, partners>(
        state, now, side, i, /*needs_force=*/true,
        [](BondedEntry const& entry) { return entry.kind() == kind; },
        [&](BondedEntry const& entry, auto const& term) {
          force += term.force_on(entry.member());
        });
    state.bonds.bending_force.set(i, force);
  });
}

}  // namespace

void launch_bending(Launcher const& launcher, DeviceState const& state, When when, Share share) {
  BondedKinds const& kinds = state.bonds.on_device;
  auto const run = [&](auto* kernel, PartPlacement const& part, bool adds) {
    launch(launcher, shape_for(kernel, part, state.size), kernel, state, when, share, adds);
  };
  if (kinds.angles) run(bend<BondedKind::angle>, launcher.placement.angles, false);
  if (kinds.dihedrals) run(bend<BondedKind::dihedral>, launcher.placement.dihedrals, kinds.angles);
}

}  // namespace doppio::cuda
