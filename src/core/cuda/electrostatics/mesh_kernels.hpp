#pragma once

#include "cuda/kernels/kernels.hpp"
#include "cuda/warp_sums.hpp"
#include "electrostatics/ewald.hpp"

namespace doppio::cuda {

/// Charges in device memory, of an engine or by themselves.
struct MeshCharges {
  Index count;
  ColumnView<double const> position[2];  ///< by side; without a Control the first
  double const* charge;
  ColumnView<double> force;
  Role const* role;  ///< may be null
  Control const* control;
  Step now;
};

/// The arrays from `values` on are of float or of double.
struct MeshView {
  Ewald ewald;
  Precision precision;
  AxisMode const* modes;
  /// Charges are summed as integers, whose sum has no order. It is zero between uses.
  unsigned long long* counts;
  double counts_per_charge;
  void* values;    ///< the charges, and then three meshes of the field
  void* spectrum;  ///< of the charges
  void* spectra;   ///< of those three
  void* field;     ///< four numbers for each point, so that one load gets all
  WarpSums::View sums;
};

/// Leaves the charges in `values`.
void launch_spreading(Launcher const& launcher, MeshView const& mesh, MeshCharges const& charges,
                      Sources sources);
/// Fills `spectra`. With `wants_sums` it also leaves CoulombSums, for `threads_on_modes` threads.
void launch_solution(Launcher const& launcher, MeshView const& mesh, bool wants_sums);
inline constexpr Index threads_on_modes = 1 << 17;
/// From `values` to `field`.
void launch_interleaving(Launcher const& launcher, MeshView const& mesh);
/// Sets the forces from the field, unless it is to add to them.
void launch_interpolation(Launcher const& launcher, MeshView const& mesh,
                          MeshCharges const& charges, bool adds);

/// Waits for CoulombSums that a kernel has left in the first slots.
CoulombSums fetch_coulomb_sums(WarpSums const& sums, Index threads);

}  // namespace doppio::cuda
