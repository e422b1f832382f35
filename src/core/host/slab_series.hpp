#pragma once

#include "electrostatics/ewald.hpp"
#include "mesh/assignment.hpp"
#include "parallel/communicator.hpp"

#include <complex>
#include <vector>

namespace doppio::host {

/// The Fourier series of a ChargedSlab.
class SlabSeries {
 public:
  /// Collective. Adds to `forces` unless they are null, and returns this rank's share of the
  /// energy.
  double apply(Ewald const& ewald, MeshPoints const& charges, ColumnView<double> forces,
               Communicator const& ranks);

 private:
  /// Calls `visit(mode, phases, sums)` for each mode.
  template <class Visit> void for_each_mode(Vec3d const& position, Visit visit);

  Ewald ewald_;
  std::vector<SlabMode> modes_;
  std::vector<double> sums_;
  std::vector<std::complex<double>> along_x_, along_y_;
};

}  // namespace doppio::host
