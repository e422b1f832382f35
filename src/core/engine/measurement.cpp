#include "engine/measurement.hpp"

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

}  // namespace doppio
