#pragma once

#include "base/aligned_array.hpp"
#include "electrostatics/mesh_solver.hpp"
#include "mesh/bricks.hpp"
#include "mesh/transforms.hpp"

#include <array>
#include <optional>
#include <vector>

namespace doppio {

/// With FFTW, in double. No rank holds the whole mesh.
class HostMesh final : public MeshSolver {
 public:
  HostMesh(Communicator const& ranks, Assignment assignment)
      : ranks_(ranks), assignment_(assignment), exchange_(ranks) {}

  void start(Ewald const& ewald, MeshPoints const& charges, bool wants_sums) override;
  CoulombSums finish(ColumnView<double> forces) override;
  CoulombSums measure(Ewald const& ewald, MeshPoints const& charges, Sources sources) override;

 private:
  void follow(Ewald const& ewald);
  MeshPoints images_of(MeshPoints const& charges);
  /// Leaves the spectrum of the charges on the mesh.
  void transform(MeshPoints const& charges, Sources sources);
  CoulombSums sum_spectrum() const;
  /// Calls `visit(x, y, z, index)` for this rank's modes.
  template <class Visit> void for_each_mode(Visit visit) const;

  Communicator ranks_;
  Assignment assignment_;
  Ewald ewald_;
  std::vector<AxisMode> modes_;
  std::unique_ptr<Transforms> transforms_;
  BrickExchange exchange_;
  Brick brick_;
  std::array<AlignedArray<double>, 3> values_;  ///< of the brick: the charges, and then the field
  std::vector<double> images_;

  MeshPoints charges_;
  bool wants_sums_ = false;
};

}  // namespace doppio
