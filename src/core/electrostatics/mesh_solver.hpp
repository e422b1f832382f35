#pragma once

#include "electrostatics/ewald.hpp"
#include "engine/engine.hpp"
#include "mesh/assignment.hpp"

#include <optional>

namespace doppio {

/// The mesh part of P3M for charges that lie on the host. All calls are collective, and the sums
/// that they return are this rank's share.
class MeshSolver {
 public:
  virtual ~MeshSolver() = default;

  /// May return before the work is done. `charges` last until `finish`.
  virtual void start(Ewald const& ewald, MeshPoints const& charges, bool wants_sums) = 0;
  /// Adds to the forces on those charges.
  virtual CoulombSums finish(ColumnView<double> forces) = 0;

  virtual CoulombSums measure(Ewald const& ewald, MeshPoints const& charges, Sources sources) = 0;

  /// Empty on the host.
  virtual std::optional<DevicePart> device_part() const { return std::nullopt; }
};

}  // namespace doppio
