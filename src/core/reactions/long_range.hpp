#pragma once

#include "reactions/mesh_energy.hpp"

namespace doppio {

/// What a few charges that come and go do to all of the energy of P3M and ELC that is no sum over
/// near pairs.
class LongRange {
 public:
  struct Charge {
    Vec3d folded;
    Vec3i image;
    double amount;
    int presence = 1;  ///< -1 for one that goes
  };

  explicit LongRange(Ewald const& ewald);

  Ewald const& ewald() const { return ewald_; }

  /// As in MeshEnergy.
  void reset(std::span<Charge const> charges);
  double propose(std::span<Charge const> changes);
  void accept();

 private:
  /// Sums over the charges, of which the energy beside the mesh is a function.
  struct Sums {
    ChargeTotals totals;
    Vec3d moment, powers_of_height;
    std::vector<double> sources, receivers;  ///< of the slab's modes
  };

  /// Adds to `sums`, and leaves the sources of the mesh.
  void collect(std::span<Charge const> charges, Sums& sums);
  void add_to_series(Vec3d const& place, double charge, Sums& sums) const;
  double energy_of(Sums const& sums) const;

  Ewald ewald_;
  MeshEnergy mesh_;
  std::vector<SlabMode> modes_;
  Sums present_, proposed_;
  std::vector<MeshEnergy::Source> sources_;
};

}  // namespace doppio
