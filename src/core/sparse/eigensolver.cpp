#include "sparse/eigensolver.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <utility>

namespace doppio::sparse {
namespace {

constexpr int first_degree = 8, highest_degree = 8192;

/// The vectors beyond those asked for widen the gap to the rest of the spectrum.
int block_width(std::int64_t size, int count) {
  std::int64_t width = std::int64_t{count} + std::max(count / 2, 16);
  if (2 * width > size) width = size;  // then one projection is exact, and cheaper than several
  if (size * width > std::numeric_limits<int>::max()) {
    fail(ErrorKind::invalid_value, count, " eigenvectors of length ", size,
         " are too many: the solver's ", width, " vectors must have fewer than 2^31 elements");
  }
  return static_cast<int>(width);
}

/// A Chebyshev polynomial that stays within 1 on [centre - radius, centre + radius].
struct Filter {
  double centre, radius;
  int degree;  ///< even
};

class Subspace {
 public:
  Subspace(Algebra& algebra, int size, int width)
      : algebra_(algebra),
        basis_(algebra.allocate(size, width)),
        spare_(algebra.allocate(size, width)),
        images_(algebra.allocate(size, width)),
        small_(algebra.allocate(width, width)) {
    std::mt19937_64 bits(1);
    std::vector<double> start(basis_.size());
    for (double& element : start) element = std::ldexp(static_cast<double>(bits()), -63) - 1;
    algebra_.copy(basis_.data, start.data(), start.size());
  }

  /// The estimates of the eigenvalues, and the norms of the first residuals.
  struct Estimate {
    std::vector<double> values, residuals;
  };

  /// Turns the basis into the best estimates of eigenvectors that it spans (Rayleigh and Ritz).
  Estimate project(int count) {
    algebra_.orthonormalise(basis_);
    algebra_.apply(1, basis_, 0, images_);
    algebra_.multiply(1, basis_, Transpose::yes, images_, 0, small_);
    algebra_.multiply(-1, basis_, Transpose::no, small_, 1, images_);
    std::vector<double> values = algebra_.diagonalise(small_);
    algebra_.multiply(1, basis_, Transpose::no, small_, 0, spare_);
    std::swap(basis_, spare_);
    algebra_.multiply(1, images_, Transpose::no, small_.first(count), 0, spare_.first(count));
    return {std::move(values), algebra_.norms(spare_.first(count))};
  }

  /// Filters all vectors but the first `settled`. Those are taken out after each product, or one
  /// far below the others would grow from the rounding errors and swamp them.
  void filter(Filter const& filter, int settled, std::function<bool()> const& interrupted) {
    Dense const done = basis_.first(settled);
    Dense const active = basis_.after(settled);
    Dense const overlaps{small_.data, settled, active.columns};
    Dense current = spare_.first(active.columns);
    Dense other = images_.first(active.columns);
    algebra_.copy(current.data, active.data, active.size());
    for (int degree = 1; degree <= filter.degree; ++degree) {
      if (interrupted && interrupted())
        fail(ErrorKind::invalid_state, "the eigensolver was interrupted");
      double const factor = (degree == 1 ? 1 : 2) / filter.radius;
      algebra_.apply(factor, current, degree == 1 ? 0 : -1, other);
      algebra_.add(-factor * filter.centre, current, other);
      if (settled > 0) {
        algebra_.multiply(1, done, Transpose::yes, other, 0, overlaps);
        algebra_.multiply(-1, done, Transpose::no, overlaps, 1, other);
      }
      std::swap(current, other);
    }
    algebra_.copy(active.data, current.data, active.size());
  }

  std::vector<double> vectors(int count) const {
    std::vector<double> elements(basis_.first(count).size());
    algebra_.copy(elements.data(), basis_.data, elements.size());
    return elements;
  }

 private:
  Algebra& algebra_;
  Dense basis_, spare_, images_, small_;
};

/// Damps all from the top of the block to `ceiling`. `lowest` and `highest` bound the wanted
/// values that are still open.
Filter choose_filter(double lowest, double highest, double top, double ceiling, int degree) {
  // If a degenerate eigenvalue fills the block, its top is no higher than what is wanted. From this
  // far above, a filter of the full degree still gains a factor of about cosh(4).
  double const margin = (ceiling - highest) * 4 / (degree * degree);
  double const edge = std::max(top, highest + margin);
  double const centre = (ceiling + edge) / 2;
  double const radius = (ceiling - edge) / 2;
  // With a gain beyond e^23 = 1e10, the lowest vector would leave too few digits of the others.
  double const bearable = 23 / std::acosh(std::max((centre - lowest) / radius, 1.0));
  int const used = static_cast<int>(std::clamp<double>(bearable, 2, degree));
  return {centre, radius, used - used % 2};
}

}  // namespace

Eigenpairs lowest_eigenpairs(Matrix const& matrix, Algebra& algebra, EigenRequest const& request) {
  int const count = request.count;
  if (count < 1 || count > matrix.size()) {
    fail(ErrorKind::invalid_value, "k must be between 1 and ", matrix.size(), ", not ", count);
  }
  int const width = block_width(matrix.size(), count);
  Subspace subspace(algebra, static_cast<int>(matrix.size()), width);
  double const norm = matrix.norm();
  auto const is_open = [&](double residual) { return !(residual <= request.tolerance * norm); };

  int degree = first_degree;
  double earlier_worst = HUGE_VAL;
  for (int iteration = 1;; ++iteration) {
    auto [values, residuals] = subspace.project(count);
    auto const settled =
        static_cast<int>(std::ranges::find_if(residuals, is_open) - residuals.begin());
    if (settled == count) {
      values.resize(count);
      return {std::move(values), subspace.vectors(count)};
    }
    double const worst = std::ranges::max(residuals);
    if (iteration >= request.most_iterations || width == matrix.size() || !std::isfinite(worst)) {
      fail(ErrorKind::simulation, "the eigensolver has not converged: after iteration ", iteration,
           ", ", std::ranges::count_if(residuals, is_open), " of ", count,
           " residuals exceed the tolerance ", request.tolerance, ", and the largest is ",
           worst / norm);
    }
    if (worst > earlier_worst / 10) degree = std::min(2 * degree, highest_degree);
    earlier_worst = worst;
    // The ceiling is above the norm so that the damped interval is never empty.
    subspace.filter(
        choose_filter(values[settled], values[count - 1], values.back(), 1.01 * norm, degree),
        settled, request.interrupted);
  }
}

}  // namespace doppio::sparse
