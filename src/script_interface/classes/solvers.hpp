#pragma once

#include "script_interface/classes/live_objects.hpp"
#include "state/solver.hpp"

#include <memory>
#include <optional>

namespace doppio::script {

/// An electrostatics solver. Its members are guarded by the mutex of all live objects.
class SolverObject final : public LiveObject {
 public:
  /// With those of its actor.
  Solver settings() const;
  /// Takes up what a tuning has found.
  void adopt(Solver const& active, Vec3d const& present_edges);
  std::optional<double> tolerance() const {
    return checks_neutrality ? std::optional(neutrality_tolerance) : std::nullopt;
  }

  Solver own;
  std::shared_ptr<SolverObject> actor;  ///< of ELC
  bool checks_neutrality = true, wants_gpu = false;
  double neutrality_tolerance = 2e-12;
  Vec3d edges{1, 1, 1};  ///< of the box that it was last used in
  List arguments;        ///< as they were given
};

/// What tuning has found, for a checkpoint.
Record tuning_of(P3m const& p3m);
void restore_tuning(P3m& p3m, Record const& tuning);

}  // namespace doppio::script
