#pragma once

#include "state/state.hpp"

#include <cstdint>
#include <vector>

namespace doppio {

/// In the order in which a step runs them, apart from the second `kick`.
enum class Stage : std::uint8_t {
  /// v += F dt / 2m along the free axes.
  kick,
  /// r += v dt along the free axes. A move beyond `limits::boxes_per_step` is a `runaway`.
  drift,
  /// A move of steepest descent, which also finds the largest force along free axes.
  descend,
  /// Stands for those three where particles turn, meet a face that is not plain, or follow other
  /// laws.
  propagate,
  /// Half a step of the piston's momentum, and its move.
  open_piston,
  /// The drift of the particles with the box.
  scale_box,
  rigid_positions,
  place_sites,

  clear_torques,
  /// Sets the force column. The stages below add to it.
  pair_forces,
  bond_forces,
  coulomb_forces,
  charged_bonds,
  thermalized_bonds,
  external_forces,
  /// Langevin's force with the same friction for all.
  thermostat,
  /// External torques and swimming.
  own_drives,
  /// Langevin's force and torque in general.
  body_thermostat,
  /// Fields and surfaces.
  constraints,
  /// The script's functions.
  callbacks,
  pass_site_forces,
  fix_centres,
  /// Reports a force whose square is not finite as `infinite_force`; applies the force cap.
  limit_forces,
  /// Leaves the virial of these forces with the piston.
  weigh_virial,

  close_piston,
  /// The second half of `propagate`.
  close_step,
  rigid_velocities,
  /// Fluxes and decay of the species, at the present positions.
  transport,
  /// Brings the shear to the present time.
  slide,
};

/// One step as a list of stages, the same for every engine. An engine may fuse stages, as long as
/// the bits do not depend on how the steps are divided into runs.
///
/// Between `move` and `forces` the clock ticks, and lists and halos follow the particles. If
/// steepest descent has converged, the run ends after `move` instead.
struct StepPlan {
  std::vector<Stage> move, forces, finish;

  /// Leaves out the stages that would do nothing. `propagation` has the bits that any particle has.
  explicit StepPlan(State const& state, int propagation = propagation::system_default);

  bool contains(Stage stage) const;
  /// Whether it has only the stages that the engines fuse: velocity Verlet or steepest descent of
  /// point particles, with one friction for all.
  bool is_plain() const;
  /// With the general stages in place of those.
  StepPlan generalised() const;
};

}  // namespace doppio
