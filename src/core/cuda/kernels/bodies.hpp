#pragma once

// The kernels of a step that is not plain. They run the stages of engine/body_*.hpp, with a thread
// for each particle.

#include "cuda/kernels/kernels.hpp"
#include "cuda/warp_sums.hpp"
#include "engine/body_links.hpp"
#include "engine/step_plan.hpp"
#include "engine/surroundings.hpp"

#include <cstdint>

namespace doppio::cuda {

/// The slots of the WarpSums.
namespace slot {
inline constexpr int impact = 0;
inline constexpr int pair_virial = 1;
inline constexpr int bond_virial = 2;
inline constexpr int ellipsoid_virial = 3;
inline constexpr int site_virial = 4;
inline constexpr int virials = 4;
inline constexpr int survey = 5;  ///< four, as in RigidSums
/// Force and mass of each fixed centre; after them, force and normal force of each surface.
inline constexpr int first_centre = 9;
}  // namespace slot

/// What these kernels see beside the DeviceState.
struct BodyState {
  BodyColumns columns;  ///< by home
  Surroundings around;
  Index const* excluded_homes;  ///< beside the ids in `HomeColumns::exclusions`, for DPD and fluxes
  int const* centre_types;
  int centres;
  Vec3d *wishes, *courses;  ///< of RATTLE, sorted
  WarpSums::View sums;

  Laws laws;
  Step now;
  /// What the piston has taken off the distance that a particle may move before the next build.
  double lost_leeway;

  DOPPIO_PORTABLE int first_load() const { return slot::first_centre + 4 * centres; }
};

/// Consecutive stages that treat each particle alone, and so share a kernel.
struct BodyWork {
  std::uint32_t stages = 0;
  /// After the stages.
  bool sums_impact = false, sums_centres = false;

  DOPPIO_PORTABLE static std::uint32_t bit(Stage stage) {
    return 1U << static_cast<unsigned>(stage);
  }
  DOPPIO_PORTABLE bool has(Stage stage) const { return (stages & bit(stage)) != 0; }
  bool any() const { return stages != 0 || sums_impact || sums_centres; }
};

/// `propagate` reads the side of the step before. All else works in place.
void launch_body_work(Launcher const& launcher, DeviceState const& state, BodyState const& bodies,
                      BodyWork work);

/// Adds DPD to the forces. `with_ellipsoids` also adds Gay-Berne, and sets the torques.
void launch_couplings(Launcher const& launcher, DeviceState const& state, BodyState const& bodies,
                      bool with_ellipsoids);
/// Nine sums: of d ⊗ F over the friction of DPD.
void launch_friction_virial(Launcher const& launcher, DeviceState const& state,
                            BodyState const& bodies, ExactSums::View const& sums);
/// Fills the slots of the pairs' and the bonds' virial on the piston.
void launch_weighing(Launcher const& launcher, DeviceState const& state, BodyState const& bodies,
                     Precision precision);

void launch_thermalized_bonds(Launcher const& launcher, DeviceState const& state,
                              BodyState const& bodies);
void launch_place_sites(Launcher const& launcher, DeviceState const& state,
                        BodyState const& bodies);
void launch_pass_site_forces(Launcher const& launcher, DeviceState const& state,
                             BodyState const& bodies);
/// The two halves of a sweep: see `relax_rigid_bonds`.
void launch_rigid_survey(Launcher const& launcher, DeviceState const& state,
                         BodyState const& bodies, RigidStage stage, bool is_last);
void launch_rigid_correction(Launcher const& launcher, DeviceState const& state,
                             BodyState const& bodies, RigidStage stage, double memory,
                             double stride);

}  // namespace doppio::cuda
