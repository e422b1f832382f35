#pragma once

// All of a solver but the mesh. Each kernel treats the owned particles at step `now`.

#include "cuda/kernels/kernels.hpp"
#include "cuda/warp_sums.hpp"
#include "electrostatics/ewald.hpp"

namespace doppio::cuda {

// These set `Charges::force`, unless they are to add to it.
template <class Real>
void launch_near_forces(Launcher const& launcher, DeviceState const& state, Step now,
                        CoulombForce<Real> const& force, bool adds);
/// Also leaves their CoulombSums.
void launch_charged_bonds(Launcher const& launcher, DeviceState const& state, Step now,
                          WarpSums::View const& sums, bool adds);

/// Leaves the CoulombSums of the near pairs.
void launch_near_sums(Launcher const& launcher, DeviceState const& state, Step now,
                      WarpSums::View const& sums);

/// What acts through sums over all charges: the moment, and the series of a slab.
struct Corrections {
  Ewald ewald;
  SlabMode const* modes;
  int mode_count;
  /// `SlabMode::sums` slots for each mode, and after them those of the moment.
  WarpSums::View sources;
  Index threads_per_mode;

  DOPPIO_PORTABLE int moment_slot() const { return SlabMode::sums * mode_count; }
};
void launch_sources(Launcher const& launcher, DeviceState const& state, Step now,
                    Corrections const& corrections);
/// With the near images. Leaves the energy as CoulombSums, and reports a charge in the gap.
void launch_corrections(Launcher const& launcher, DeviceState const& state, Step now,
                        Corrections const& corrections, WarpSums::View const& sums,
                        bool adds_forces);

}  // namespace doppio::cuda
