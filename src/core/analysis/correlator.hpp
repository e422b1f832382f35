#pragma once

#include "analysis/observables.hpp"

#include <span>
#include <vector>

namespace doppio {

/// Averages op(A(t), B(t + tau)) over t, at lags that double their spacing from level to level
/// (Ramirez, Sukumaran, Vorselaars and Likhtman 2010). Lags count in samples.
class Correlator {
 public:
  enum class Operation : std::uint8_t { scalar, componentwise, square_distance, tensor, fcs };
  enum class Compression : std::uint8_t { keep_earlier, keep_later, mean };

  struct Settings {
    Operation operation;
    Compression of_first, of_second;
    int lags_per_level;  ///< 1 for as many as it takes to have a single level
    double longest_lag;
    Vec3d squared_widths;  ///< of `fcs`
  };

  /// All that the samples have left.
  struct Memory {
    std::vector<std::int64_t> received;  ///< by level
    std::vector<double> first, second;   ///< for each level a ring of samples
    std::vector<double> sums;            ///< by lag
    bool is_finalized = false;
  };

  /// Throws for settings that make no sense.
  explicit Correlator(Settings const& given);

  /// Of the result at one lag. Throws unless the operation can take samples of these shapes.
  Extents shape_for(Extents const& first, Extents const& second) const;
  std::size_t lag_count() const;
  std::vector<double> lags() const;
  std::vector<std::int64_t> sample_sizes() const;

  /// The shapes must be the same each time.
  void add(Sample const& first, Sample const& second);
  /// Hands the samples that the levels still hold on to the upper ones.
  void finalize();
  /// Empty before the first sample.
  std::vector<double> averages() const;

  Settings settings;
  Memory memory;

 private:
  /// Calls `visit(level, lag in samples of that level)` in the order of the result.
  template <class Visit> void for_each_lag(Visit visit) const;
  std::span<double> held(std::vector<double>& rings, int level, std::int64_t number) const;
  void receive(int level, std::span<double const> first, std::span<double const> second);
  void hand_on(int level, std::int64_t pair);
  void correlate(std::span<double const> a, std::span<double const> b, double* sums) const;
};

}  // namespace doppio
