#pragma once

#include "physics/potentials.hpp"
#include "state/pair_table.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace doppio {

/// The PairTable in the form that loops need. Types are sparse, so those with a potential that acts
/// are numbered from 0 as classes. All other types share the class `inert()`.
class PairMatrix {
 public:
  PairMatrix() = default;
  explicit PairMatrix(PairTable const& table);

  struct Entry {
    std::vector<PairPotential> potentials;  ///< those that act
    double range = 0;

    /// The sum of the potentials at distance r.
    Radial<double> operator()(double r) const;
    /// The entry as one TwelveSix, if it is one. An empty entry is, with a cutoff of zero.
    std::optional<TwelveSix> twelve_six() const;
  };

  /// Without the inert one.
  int classes() const { return static_cast<int>(types_.size()); }
  int inert() const { return classes(); }
  int class_of(int type) const {
    return type < std::ssize(class_of_type_) ? class_of_type_[type] : inert();
  }
  int type_of(int type_class) const { return types_[type_class]; }

  /// Either class may be the inert one.
  Entry const& operator()(int class_a, int class_b) const {
    return entries_[entry_of_pair_[static_cast<std::size_t>(class_a) * (classes() + 1) + class_b]];
  }
  /// Zero if no potential acts.
  double longest_range() const { return longest_range_; }
  /// Whether every entry has a `twelve_six()`.
  bool is_twelve_six() const;

 private:
  std::vector<int> types_;
  std::vector<int> class_of_type_;
  std::vector<Entry> entries_ = {Entry()};
  std::vector<int> entry_of_pair_ = {0};
  double longest_range_ = 0;
};

}  // namespace doppio
