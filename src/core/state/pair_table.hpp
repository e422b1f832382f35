#pragma once

#include "physics/potentials.hpp"

#include <map>
#include <span>
#include <utility>
#include <vector>

namespace doppio {

/// The pair potentials as the script has set them. Those of one pair of types add up.
class PairTable {
 public:
  using Types = std::pair<int, int>;  ///< the lower first
  using Entries = std::map<Types, std::vector<PairPotential>>;

  /// Replaces the potential of the same kind.
  void set(int type_a, int type_b, PairPotential const& potential);
  /// `kind` is an index into the variant.
  void unset(int type_a, int type_b, std::size_t kind);
  void clear() { *this = {}; }

  /// At most one of each kind, in the order of the registry.
  std::span<PairPotential const> between(int type_a, int type_b) const;
  Entries const& entries() const { return entries_; }
  /// -1 if there is no potential.
  double longest_range() const;

 private:
  Entries entries_;
  std::map<int, int> entries_of_type_;
};

/// Whether the parameters leave the potential switched on.
bool acts(PairPotential const& potential);

}  // namespace doppio
