#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace doppio {

/// Running means and variances of some series, and of the means of their blocks of 2, 4, 8, ...
/// samples (Flyvbjerg and Petersen 1989). The memory grows with the logarithm of the count.
struct Blocking {
  std::int64_t count = 0;
  /// For each length of block: the means, the sums of squared deviations, and the unpaired block.
  std::vector<double> levels;

  /// All samples must be equally wide.
  void add(std::span<double const> sample);

  // These need a sample.
  std::size_t width() const;
  std::vector<double> mean() const;
  /// The largest double for a single sample.
  std::vector<double> variance(int level = 0) const;

  struct Errors {
    std::vector<double> of_mean;
    bool has_converged;  ///< else some series is too short for its correlation
  };
  Errors errors() const;
};

}  // namespace doppio
