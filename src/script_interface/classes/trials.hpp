#pragma once

#include "reactions/trial_world.hpp"
#include "script_interface/classes/system.hpp"

namespace doppio::script {

/// Keeps a System and its TrialWorld in step. All Monte Carlo methods share it.
class Trials {
 public:
  explicit Trials(Simulation const& simulation)
      : world_(simulation.state(), simulation.directory()) {}

  /// Collective. Calls `work` on the root, and makes what that has accepted true on all ranks, also
  /// if it throws. While it returns false, that is repeated.
  static void run(System& system, std::function<bool(TrialWorld&)> const& work);

  /// On the root. Null if the System has changed since the last trial.
  static TrialWorld const* current_world(System const& system);

 private:
  TrialWorld world_;
  std::optional<Revision> current_at_;
};

}  // namespace doppio::script
