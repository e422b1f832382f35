#include "engine/measurement.hpp"

#include <algorithm>
#include <functional>

namespace doppio {

Measurement::Measurement(Quantity quantity, PairMatrix const& matrix, std::size_t bond_slots)
    : quantity_(quantity), first_pair_term_(bond_term(bond_slots)) {
  for (int type_class = 0; type_class < matrix.classes(); ++type_class) {
    types_.push_back(matrix.type_of(type_class));
  }
  values_.resize((first_pair_term_ + types_.size() * (types_.size() + 1)) * width());
}

void Measurement::add(std::size_t term, double energy, double factor, Vec3d const& direction) {
  auto const sum = (*this)[term];
  if (quantity_ == Quantity::energy) {
    sum[0] += energy;
    return;
  }
  for (int row = 0; row < 3; ++row) {
    for (int col = 0; col < 3; ++col) {
      sum[3 * row + col] += factor * (direction[row] * direction[col]);
    }
  }
}

void Measurement::add(std::size_t term, double energy, Vec3d const& left, Vec3d const& right) {
  auto const sum = (*this)[term];
  for (int k = 0; k < std::ssize(sum); ++k) {
    sum[k] += quantity_ == Quantity::energy ? energy : left[k / 3] * right[k % 3];
  }
}

void Measurement::add(std::size_t term, CoulombSums const& sums) {
  auto const sum = (*this)[term];
  for (int k = 0; k < std::ssize(sum); ++k) {
    int const row = k / 3;
    int const column = k % 3;
    double const virial = row == column ? sums.diagonal[row] : sums.off_diagonal[3 - row - column];
    sum[k] += quantity_ == Quantity::energy ? sums.energy : virial;
  }
}

std::size_t Measurement::term_of_types(int type_a, int type_b, bool same_molecule) const {
  auto const class_of = [&](int type) {
    return static_cast<int>(std::ranges::lower_bound(types_, type) - types_.begin());
  };
  return pair_term(class_of(type_a), class_of(type_b), same_molecule);
}

void Measurement::add_pairs_of(Measurement const& other) {
  for (int a = 0; a < std::ssize(other.types_); ++a) {
    for (int b = 0; b <= a; ++b) {
      for (bool const same_molecule : {false, true}) {
        auto const sum = (*this)[term_of_types(other.types_[a], other.types_[b], same_molecule)];
        std::ranges::transform(sum, other[other.pair_term(a, b, same_molecule)], sum.begin(),
                               std::plus());
      }
    }
  }
}

double Measurement::weighted_trace(Vec3d const& weights) const {
  double sum = 0;
  for (std::size_t k = 0; k < values_.size(); k += 9)
    sum += dot(weights, {values_[k], values_[k + 4], values_[k + 8]});
  return sum;
}

}  // namespace doppio
