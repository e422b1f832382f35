#pragma once

#include "physics/potentials.hpp"
#include "state/pair_table.hpp"
#include "state/transport.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace doppio {

/// The PairTable in the form that loops need. Types are sparse, so those with a potential that acts
/// are numbered from 0 as classes. All other types share the class `inert()`.
class PairMatrix {
 public:
  PairMatrix() = default;
  /// Of the types that `includes`, or of all. It is good until the table changes.
  explicit PairMatrix(PairTable const& table, std::function<bool(int type)> const& includes = {})
      : PairMatrix(table, includes, {}) {}
  /// For lists that also serve the fluxes: the ranges cover those.
  PairMatrix(PairTable const& table, Transport const& transport)
      : PairMatrix(table, {}, transport) {}

  /// Type 0 is a class, although it has no potential.
  static PairMatrix of_one_class();

  struct Entry {
    std::vector<PairPotential> potentials;  ///< those that act
    double range = 0;

    /// Null if there is none of this kind.
    template <class Kind> Kind const* find() const {
      for (PairPotential const& potential : potentials) {
        if (auto const* const formula = std::get_if<Kind>(&potential)) return formula;
      }
      return nullptr;
    }
    /// The sum of the radial potentials at distance r.
    template <class Real, class Pair> Radial<Real> operator()(Real r, Pair const& pair) const {
      Radial<Real> sum{Real(0), Real(0)};
      auto const add = [&]<class Formula>(Formula const& formula) {
        if constexpr (is_radial<Formula>) {
          if (r >= Real(formula.range())) return;
          auto const [energy, force] = radial_value(formula, r, pair);
          sum = {sum.energy + energy, sum.force + force};
        }
      };
      for (PairPotential const& potential : potentials) std::visit(add, potential);
      return sum;
    }
    /// The radial potentials as one TwelveSix, if they are one. None are, with a cutoff of zero.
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
  Entry const& between_types(int type_a, int type_b) const {
    return (*this)(class_of(type_a), class_of(type_b));
  }
  /// Zero if no potential acts.
  double longest_range() const { return longest_range_; }
  template <class Kind> double longest_range_of() const {
    double longest = 0;
    for (Entry const& entry : entries_) {
      if (Kind const* const formula = entry.find<Kind>())
        longest = std::max(longest, formula->range());
    }
    return longest;
  }
  template <class Kind> bool has() const { return longest_range_of<Kind>() > 0; }
  /// A bit for each property of the particles that some formula reads.
  unsigned properties() const { return properties_; }

 private:
  PairMatrix(PairTable const& table, std::function<bool(int type)> const& includes,
             Transport const& transport);

  unsigned properties_ = 0;
  std::vector<int> types_;
  std::vector<int> class_of_type_;
  std::vector<Entry> entries_ = {Entry()};
  std::vector<int> entry_of_pair_ = {0};
  double longest_range_ = 0;
};

}  // namespace doppio
