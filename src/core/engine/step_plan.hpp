#pragma once

#include "state/state.hpp"

#include <cstdint>
#include <vector>

namespace doppio {

enum class Stage : std::uint8_t {
  /// v += F dt / 2m along the free axes.
  kick,
  /// r += v dt along the free axes. A move beyond `limits::boxes_per_step` is a `runaway`.
  drift,
  /// A move of steepest descent, which also finds the largest force along free axes.
  descend,
  /// Sets the force column. The stages below add to it.
  pair_forces,
  bond_forces,
  external_forces,
  thermostat,
  /// Reports a force whose square is not finite as `infinite_force`; applies the force cap.
  limit_forces,
};

/// One step as a list of stages, the same for every engine. An engine may fuse stages, as long as
/// the bits do not depend on how the steps are divided into runs.
///
/// Between `move` and `forces` the clock ticks, and lists and halos follow the particles. If
/// steepest descent has converged, the run ends after `move` instead.
struct StepPlan {
  std::vector<Stage> move, forces, finish;

  /// Leaves out the stages that would do nothing.
  explicit StepPlan(State const& state);

  bool contains(Stage stage) const;
};

}  // namespace doppio
