#pragma once

#include "electrostatics/ewald.hpp"
#include "mesh/transforms.hpp"

#include <array>
#include <span>
#include <vector>

namespace doppio {

/// What a few more charges do to the energy on P3M's mesh, exactly, and on one rank.
///
/// That energy is a quadratic form. New charges feel the potential of the last transform, and
/// through the Green's function of the mesh each other and the charges that have come since. Once
/// the latter have cost as much as a transform, it makes a new one. So a trial costs the square
/// root of a transform on average, and a constant as long as none is accepted.
class MeshEnergy {
 public:
  struct Source {
    Vec3d position;
    double charge;  ///< a charge is taken away by adding its opposite
    bool is_image;
  };

  explicit MeshEnergy(Ewald const& ewald);

  /// Starts again with these charges.
  void reset(std::span<Source const> sources);
  /// The change of the energy if these were added.
  double propose(std::span<Source const> sources);
  /// Adds those of the last proposal.
  void accept();

 private:
  static constexpr int widest = 2 * MeshGeometry::highest_order - 1;

  /// A charge, spread over the points of the mesh.
  struct Cloud {
    Vec3i first;
    std::array<std::array<double, MeshGeometry::highest_order>, 3> weights;
    double charge;
    bool is_image;
  };

  Cloud cloud_of(Source const& source) const;
  /// Calls `visit(index, weight)`.
  template <class Visit> void for_each_point(Cloud const& cloud, Visit visit) const;
  void deposit(Cloud const& cloud);
  double coupling(Cloud const& a, Cloud const& b) const;
  /// From values on the mesh to their potential.
  void solve(std::vector<double> const& charges, std::vector<double>& potential) const;
  void transform();

  Ewald ewald_;
  std::vector<AxisMode> modes_;
  Transforms transforms_;
  std::vector<double> green_;  ///< its rows along z go on for `widest` more points
  std::array<std::vector<double>, 2> charges_, potentials_;  ///< of the charges, and of the images
  std::vector<Cloud> recent_, proposed_;
  double couplings_left_ = 0;
};

}  // namespace doppio
