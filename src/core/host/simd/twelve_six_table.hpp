#pragma once

#include "engine/pair_matrix.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <type_traits>
#include <vector>

namespace doppio::host {

/// The parameters of TwelveSix for each pair of classes, in the units of the fused loop.
template <class Real> class TwelveSixTable {
 public:
  /// Each row of the list starts with work for every class. Beyond this, batches are faster.
  static constexpr int most_classes = 64;

  enum Parameter : std::uint8_t { sigma2, stiffness, inner2, cutoff2 };
  using Record = std::array<Real, 4>;

  static bool can_hold(PairMatrix const& matrix) {
    return matrix.classes() <= most_classes && matrix.is_twelve_six();
  }

  TwelveSixTable(PairMatrix const& matrix, double length_unit) : classes_(matrix.classes()) {
    std::vector<TwelveSix> potentials;
    double stiffest = 0;
    for (int a = 0; a < classes_; ++a) {
      for (int b = 0; b < classes_; ++b) {
        potentials.push_back(matrix(a, b).twelve_six().value_or(TwelveSix()));
        if (potentials.back().cutoff2 > 0) {
          stiffest = std::max(stiffest, potentials.back().stiffness());
        }
      }
    }
    // Float has the same room in any system of units, and most of it for close pairs.
    double const stiffness_unit = std::is_same_v<Real, float> ? 0x1p32 * stiffest : 1;
    double const area = length_unit * length_unit;
    force_unit_ = stiffness_unit * length_unit;
    for (TwelveSix const& p : potentials) {
      Record record{};
      if (p.cutoff2 > 0) {
        record[sigma2] = static_cast<Real>(p.sigma2 / area);
        record[stiffness] = static_cast<Real>(p.stiffness() / stiffness_unit);
        record[inner2] = static_cast<Real>(p.inner2 < 0 ? -1 : p.inner2 / area);
        record[cutoff2] = static_cast<Real>(p.cutoff2 / area);
      }
      records_.push_back(record);
    }
  }

  int classes() const { return classes_; }
  Record const* row(std::size_t type_class) const { return &records_[type_class * classes_]; }
  /// Whether all pairs of classes have the same record.
  bool is_uniform() const {
    return std::ranges::count(records_, records_[0]) == std::ssize(records_);
  }
  double force_unit() const { return force_unit_; }

 private:
  int classes_;
  double force_unit_ = 1;
  std::vector<Record> records_;
};

}  // namespace doppio::host
