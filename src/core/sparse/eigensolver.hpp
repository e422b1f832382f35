#pragma once

#include "sparse/algebra.hpp"

#include <functional>
#include <vector>

namespace doppio::sparse {

struct EigenRequest {
  int count = 1;
  /// For the norm of A x - lambda x, relative to the norm of the matrix.
  double tolerance = 1e-10;
  int most_iterations = 100;
  /// Optional. Polled often; the solver throws once it is true.
  std::function<bool()> interrupted = {};
};

struct Eigenpairs {
  std::vector<double> values;   ///< ascending
  std::vector<double> vectors;  ///< orthonormal, one after another
};

/// The lowest eigenpairs of the symmetric matrix for which `algebra` was made, by subspace
/// iteration with a Chebyshev filter. Throws unless all converge.
///
/// A block finds every copy of a degenerate eigenvalue, and a polynomial filter needs no inverse,
/// so that zero and negative eigenvalues are like any other.
Eigenpairs lowest_eigenpairs(Matrix const& matrix, Algebra& algebra, EigenRequest const& request);

}  // namespace doppio::sparse
