#include "electrostatics/fast_pair_force.hpp"

#include <array>
#include <limits>
#include <utility>

namespace doppio {
namespace {

constexpr int nodes = CoulombForce<double>::most_terms;
/// The conversion to powers cancels digits, so it has some to spare.
using Wide = long double;
using Series = std::array<Wide, nodes>;

/// The force of a Gaussian charge over r, at z = (alpha r)^2, in units of alpha^3. Its series has
/// no cancellation, unlike the closed form at small z.
Wide smooth_force(Wide z) {
  Wide sum = 0;
  Wide term = Wide{2} / 3;
  for (int n = 0; sum + term != sum; ++n) {
    sum += term;
    term *= z / (n + Wide{2.5});
  }
  return 2 * std::numbers::inv_sqrtpi_v<Wide> * std::exp(-z) * sum;
}

/// Chebyshev's coefficients for z from 0 to `end`.
Series chebyshev_series(Wide end) {
  Series series{};
  for (int node = 0; node < nodes; ++node) {
    Wide const t = std::cos(std::numbers::pi_v<Wide> * (node + Wide{0.5}) / nodes);
    Wide const value = smooth_force(end * (t + 1) / 2) / nodes;
    Wide before = 1;
    Wide present = t;
    series[0] += value;
    for (int k = 1; k < nodes; ++k) {
      series[k] += 2 * value * present;
      before = std::exchange(present, 2 * t * present - before);
    }
  }
  return series;
}

Series as_powers(Series const& series, int terms) {
  Series powers{series[0]};
  Series before{1};
  Series present{0, 1};
  for (int k = 1; k < terms; ++k) {
    for (int n = 0; n < nodes; ++n) {
      powers[n] += series[k] * present[n];
      before[n] = (n > 0 ? 2 * present[n - 1] : 0) - before[n];
    }
    std::swap(before, present);
  }
  return powers;
}

}  // namespace

template <class T> CoulombForce<T> fast_pair_force(CoulombPair const& pair) {
  CoulombForce<T> force{.is_screened = pair.method == CoulombMethod::debye_hueckel,
                        .terms = 2,
                        .prefactor = static_cast<T>(pair.prefactor),
                        .cutoff2 = static_cast<T>(pair.cutoff * pair.cutoff),
                        .kappa = static_cast<T>(pair.decay),
                        .stretch = static_cast<T>(2 / (pair.cutoff * pair.cutoff))};
  force.coefficients[1] = static_cast<T>(pair.field / std::pow(pair.cutoff, 3));
  if (pair.method != CoulombMethod::ewald) return force;

  Series const series = chebyshev_series(std::pow(pair.decay * pair.cutoff, 2));
  Wide const negligible = 4 * std::numeric_limits<T>::epsilon() * series[0];
  while (force.terms < nodes && std::abs(series[force.terms]) > negligible) force.terms += 2;
  Series const powers = as_powers(series, force.terms);
  for (int k = 0; k < force.terms; ++k) {
    force.coefficients[k] = static_cast<T>(-std::pow(pair.decay, 3) * powers[force.terms - 1 - k]);
  }
  return force;
}

template CoulombForce<float> fast_pair_force(CoulombPair const&);
template CoulombForce<double> fast_pair_force(CoulombPair const&);

}  // namespace doppio
