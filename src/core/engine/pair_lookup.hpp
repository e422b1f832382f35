#pragma once

#include "engine/arena.hpp"
#include "engine/pair_matrix.hpp"
#include "physics/potentials.hpp"

namespace doppio {

/// The potentials between two classes.
struct alignas(16) PairEntry {
  double range;
  int first, count;
};

/// A PairMatrix as flat arrays, on host or device.
struct PairLookup {
  int classes;  ///< with the inert one, which is the last
  int types;
  int const* class_of_type;
  PairEntry const* entries;  ///< square
  AnyPairPotential const* potentials;

  static PairLookup place(PairMatrix const& matrix, Arena& arena);

  DOPPIO_FORMULA int class_of(int type) const {
    return type < types ? class_of_type[type] : classes - 1;
  }
  DOPPIO_FORMULA PairEntry between(int class_a, int class_b) const {
    return entries[class_a * classes + class_b];
  }

  template <class Visit> DOPPIO_FORMULA void for_each(PairEntry const& entry, Visit visit) const {
    for (int k = entry.first; k < entry.first + entry.count; ++k) potentials[k].visit(visit);
  }

  /// The sum of an entry's radial potentials at distance r.
  template <class Real, class Pair>
  DOPPIO_FORMULA Radial<Real> radial(PairEntry const& entry, Real r, Pair const& pair) const {
    Radial<Real> sum{0, 0};
    for_each(entry, [&]<class Formula>(Formula const& formula) {
      if constexpr (is_radial<Formula>) {
        if (r >= Real(formula.range())) return;
        Radial<Real> const value = radial_value(formula, r, pair);
        sum.energy += value.energy;
        sum.force += value.force;
      }
    });
    return sum;
  }

  bool operator==(PairLookup const&) const = default;
};

}  // namespace doppio
