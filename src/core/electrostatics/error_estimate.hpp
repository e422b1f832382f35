#pragma once

#include "state/solver.hpp"

namespace doppio {

/// The root mean square error of P3M's force on a charge, for charges at random places: see Deserno
/// and Holm, J. Chem. Phys. 109, 7694 (1998). The sums over space and over modes are integrals
/// here.
class ErrorEstimate {
 public:
  ErrorEstimate(Solver const& solver, Box const& box, ChargeTotals const& totals);

  double of_pairs(double alpha, double cutoff) const;
  double of_mesh(double alpha, Vec3i const& size, int order) const;

 private:
  Vec3d edges_;
  double scale_;
};

/// Of the solver's present choice; infinite if it has none although there are charges.
double estimated_error(Solver const& solver, Box const& box, ChargeTotals const& totals);

}  // namespace doppio
