#pragma once

#include "physics/potentials.hpp"
#include "state/kept.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>
#include <vector>

namespace doppio {

/// The pair potentials as the script has set them. Those of one pair of types add up.
class PairTable {
 public:
  using Types = std::pair<int, int>;  ///< the lower first
  using Entries = std::map<Types, std::vector<Kept<PairPotential>>>;

  /// Replaces the potential of the same kind.
  void set(int type_a, int type_b, Kept<PairPotential> const& potential);
  /// `kind` is an index into the variant.
  void unset(int type_a, int type_b, std::size_t kind);
  void clear() { *this = {}; }

  /// At most one of each kind, in the order of the registry.
  std::span<Kept<PairPotential> const> between(int type_a, int type_b) const;
  Entries const& entries() const { return entries_; }
  /// Whether a potential of this kind is set.
  template <class Kind> bool has() const {
    return std::ranges::any_of(entries_, [](auto const& entry) {
      return std::ranges::any_of(entry.second, [](auto const& potential) {
        return std::holds_alternative<Kind>(*potential);
      });
    });
  }
  /// -1 if there is no potential.
  double longest_range() const;

 private:
  Entries entries_;
  std::map<int, int> entries_of_type_;
};

/// Whether the parameters leave the potential switched on.
bool acts(PairPotential const& potential);

}  // namespace doppio
