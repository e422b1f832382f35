#pragma once

#include "base/portable.hpp"
#include "base/vector.hpp"
#include "physics/potentials.hpp"

#include <cmath>
#include <cstdint>
#include <numbers>

namespace doppio {

enum class CoulombMethod : std::uint8_t { none, debye_hueckel, reaction_field, ewald };

/// The part of a solver that acts between near pairs.
struct CoulombPair {
  CoulombMethod method = CoulombMethod::none;
  double prefactor = 0, cutoff = 0;
  double decay = 0;  ///< kappa, or Ewald's alpha
  double field = 0;  ///< the B of the reaction field

  /// Between two unit charges.
  DOPPIO_FORMULA Radial<double> operator()(double r) const {
    if (!(r < cutoff)) return {0, 0};
    double const x = decay * r;
    double const bare = prefactor / r;
    if (method == CoulombMethod::debye_hueckel) {
      double const energy = bare * exp(-x);
      return {energy, energy * (1 + x) / r};
    }
    if (method == CoulombMethod::reaction_field) {
      double const s = r / cutoff;
      return {bare * (1 - s + field / 2 * s * (1 - s * s)), bare * (1 + field * s * s * s) / r};
    }
    double const energy = bare * std::erfc(x);
    return {energy, (energy + bare * 2 * std::numbers::inv_sqrtpi * x * exp(-x * x)) / r};
  }

  bool operator==(CoulombPair const&) const = default;
};

#include "physics/coulomb_force.inl"

/// An energy, and the symmetric virial that goes with it.
struct CoulombSums {
  static constexpr int size = 7;

  double energy = 0;
  Vec3d diagonal, off_diagonal;  ///< the latter is yz, zx, xy

  /// Adds `isotropic` times the unit tensor, and `factor` times the outer product of d with itself.
  DOPPIO_FORMULA void add(double more_energy, double isotropic, double factor, Vec3d const& d) {
    energy += more_energy;
    diagonal += Vec3d{isotropic, isotropic, isotropic} + factor * times(d, d);
    off_diagonal += factor * Vec3d{d.y * d.z, d.z * d.x, d.x * d.y};
  }
  DOPPIO_FORMULA void add_pair(CoulombPair const& pair, double charges, Vec3d const& separation) {
    double const r = norm(separation);
    Radial<double> const value = pair(r);
    add(charges * value.energy, 0, charges * value.force / r, separation);
  }
  DOPPIO_FORMULA void add(CoulombSums const& other, double weight = 1) {
    energy += weight * other.energy;
    diagonal += weight * other.diagonal;
    off_diagonal += weight * other.off_diagonal;
  }
};

/// What acts on one particle.
struct Push {
  Vec3d force;
  double energy = 0;

  DOPPIO_FORMULA void add(Push const& other, double weight = 1) {
    force += weight * other.force;
    energy += weight * other.energy;
  }
};

template <class Formula>
inline constexpr bool is_charged_bond =
    std::is_same_v<Formula, BondedCoulomb> || std::is_same_v<Formula, BondedCoulombSRBond>;

// The bonds that depend on charges or on the solver, given the product of their ends' charges.
DOPPIO_FORMULA Radial<double> charged_bond(BondedCoulomb const& bond, double charges,
                                           CoulombPair const& /*pair*/, double r) {
  double const energy = bond.prefactor * charges / r;
  return {energy, energy / r};
}
DOPPIO_FORMULA Radial<double> charged_bond(BondedCoulombSRBond const& bond, double /*charges*/,
                                           CoulombPair const& pair, double r) {
  Radial<double> const value = pair(r);
  return {bond.q1q2 * value.energy, bond.q1q2 * value.force};
}

}  // namespace doppio
