#pragma once

#include "engine/cutoff_rule.hpp"
#include "engine/pair_matrix.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <vector>

namespace doppio::host {

/// The parameters of TwelveSix for each pair of classes, in the units of the fused loop.
template <class Real> class TwelveSixTable {
 public:
  /// Each row of the list starts with work for every class. Beyond this, batches are faster.
  static constexpr int most_classes = 64;

  enum Parameter : std::uint8_t { sigma2, stiffness, cutoff2 };
  using Record = std::array<Real, 4>;

  /// An inner cutoff is rare, and would cost all others a comparison.
  static bool can_hold(PairMatrix const& matrix) {
    if (matrix.classes() > most_classes) return false;
    for (int a = 0; a < matrix.classes(); ++a) {
      for (int b = a; b < matrix.classes(); ++b) {
        auto const potential = matrix(a, b).twelve_six();
        if (!potential || potential->inner2 > 0) return false;
      }
    }
    return true;
  }

  /// The unit of stiffness is the highest one, so float has the same room in any system of units.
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
    double const area = length_unit * length_unit;
    force_unit_ = stiffest * length_unit;
    std::vector<typename CutoffRule<Real>::Case> cutoffs;
    for (TwelveSix const& p : potentials) {
      Record record{};
      if (p.cutoff2 > 0) {
        record[sigma2] = static_cast<Real>(p.sigma2 / area);
        record[stiffness] = static_cast<Real>(p.stiffness() / stiffest);
        record[cutoff2] = static_cast<Real>(p.cutoff2 / area);
        cutoffs.push_back({record[sigma2], record[cutoff2]});
        longest_cutoff2_ = std::max(longest_cutoff2_, record[cutoff2]);
      }
      records_.push_back(record);
    }
    cutoff_rule_ = CutoffRule<Real>::for_all(cutoffs);
  }

  int classes() const { return classes_; }
  Record const* row(std::size_t type_class) const { return &records_[type_class * classes_]; }
  /// Whether all pairs of classes have the same record, whose stiffness is then 1.
  bool is_uniform() const {
    return std::ranges::count(records_, records_[0]) == std::ssize(records_);
  }
  std::optional<CutoffRule<Real>> const& cutoff_rule() const { return cutoff_rule_; }
  Real longest_cutoff2() const { return longest_cutoff2_; }
  double force_unit() const { return force_unit_; }

 private:
  int classes_;
  double force_unit_ = 1;
  Real longest_cutoff2_ = 0;
  std::vector<Record> records_;
  std::optional<CutoffRule<Real>> cutoff_rule_;
};

}  // namespace doppio::host
