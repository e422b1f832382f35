#pragma once

// Both are collective, and return the abscissae and then the values.

#include "analysis/survey.hpp"

#include <array>
#include <vector>

namespace doppio {

using Curve = std::array<std::vector<double>, 2>;

/// For each length of a wave vector of up to `order` periods in the edge along x.
Curve structure_factor(Survey& survey, Selection const& selection, int order);

struct NearestBins {
  int count;
  double lowest, highest;
  bool is_logarithmic, is_cumulative;
};

/// The share of the `first` particles whose nearest other of the `second` is in each bin.
Curve nearest_distribution(Survey& survey, Selection const& first, Selection const& second,
                           NearestBins const& bins);

}  // namespace doppio
