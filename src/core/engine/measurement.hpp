#pragma once

#include "base/vector.hpp"
#include "engine/pair_matrix.hpp"
#include "physics/coulomb.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace doppio {

enum class Quantity : std::uint8_t {
  energy,  ///< one value
  virial,  ///< nine values, row by row: the pressure tensor times the volume
};

/// An energy or a virial, term by term.
class Measurement {
 public:
  Measurement(Quantity quantity, PairMatrix const& matrix, std::size_t bond_slots);

  Quantity quantity() const { return quantity_; }
  std::size_t width() const { return quantity_ == Quantity::energy ? 1 : 9; }

  /// Terms are numbered, so that a device can fill `values()` as one array.
  static constexpr std::size_t kinetic_term = 0;
  static constexpr std::size_t rotation_term = 1;
  static constexpr std::size_t field_term = 2;
  static constexpr std::size_t site_term = 3;
  static constexpr std::size_t near_coulomb_term = 4;
  static constexpr std::size_t far_coulomb_term = 5;
  static std::size_t bond_term(std::size_t slot) { return 6 + slot; }
  std::size_t pair_term(int class_a, int class_b, bool same_molecule) const {
    return first_pair_term_ + pair_offset(class_a, class_b, same_molecule);
  }
  /// Both must be among its classes.
  std::size_t term_of_types(int type_a, int type_b, bool same_molecule) const;
  /// Counted from the first pair term.
  DOPPIO_PORTABLE static std::size_t pair_offset(int class_a, int class_b, bool same_molecule) {
    std::size_t const low = class_a < class_b ? class_a : class_b;
    std::size_t const high = class_a < class_b ? class_b : class_a;
    return high * (high + 1) + 2 * low + (same_molecule ? 1 : 0);
  }

  /// The particle type of each class.
  std::span<int const> types() const { return types_; }

  std::span<double> values() { return values_; }
  std::span<double> operator[](std::size_t term) {
    return values().subspan(term * width(), width());
  }
  std::span<double const> operator[](std::size_t term) const {
    return std::span(values_).subspan(term * width(), width());
  }

  /// Adds `energy` or `factor` times the outer product of `direction` with itself.
  void add(std::size_t term, double energy, double factor, Vec3d const& direction);
  /// Adds `energy` or the outer product of two vectors.
  void add(std::size_t term, double energy, Vec3d const& left, Vec3d const& right);
  void add(std::size_t term, CoulombSums const& sums);
  /// Adds the pair terms of a measurement whose types are all among these.
  void add_pairs_of(Measurement const& other);
  /// Of a virial: the sum over all terms of the diagonal, each element with its weight.
  double weighted_trace(Vec3d const& weights) const;

 private:
  Quantity quantity_;
  std::size_t first_pair_term_;
  std::vector<int> types_;
  std::vector<double> values_;
};

}  // namespace doppio
