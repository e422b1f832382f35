#pragma once

// Turns a formula of a length or an angle into the forces on the members of a bonded term. Member 0
// holds the term, and members 1 to 3 are its partners in the order that scripts give them.

#include "base/portable.hpp"
#include "base/vector.hpp"
#include "physics/potentials.hpp"

#include <numbers>

namespace doppio {

/// A bond, an angle or a dihedral at the present positions.
template <class Real, int partners> struct TermValue {
  Real energy = 0;
  // NOLINTBEGIN(modernize-avoid-c-arrays): used on the device
  Vec3<Real> offset[partners];  ///< of each partner from the holder, along the bonds
  Vec3<Real> force[partners];   ///< on each partner
  // NOLINTEND(modernize-avoid-c-arrays)
  bool broken = false;     ///< it has neither energy nor force
  bool collapsed = false;  ///< it has an energy, but its force has no direction and is left out

  DOPPIO_FORMULA Vec3<Real> force_on(int member) const {
    // An index that is known only at run time would move the arrays out of the device's registers.
    Vec3<Real> chosen;
    for (int k = 0; k < partners; ++k) {
      if (member == 0) chosen -= force[k];
      if (member == k + 1) chosen = force[k];
    }
    return chosen;
  }

  /// One element of the sum of r ⊗ F over the members.
  DOPPIO_FORMULA double virial(int row, int column) const {
    double sum = 0;
    for (int k = 0; k < partners; ++k) {
      sum += static_cast<double>(offset[k][row]) * static_cast<double>(force[k][column]);
    }
    return sum;
  }
};

/// `arm` leads from the holder to its partner.
template <class Real, class Formula>
DOPPIO_FORMULA TermValue<Real, 1> bond_value(Formula const& formula, Vec3<Real> const& arm) {
  TermValue<Real, 1> term;
  Real const length = sqrt(norm2(arm));
  term.broken = !formula.holds(length);
  if (term.broken) return term;
  Radial<Real> const value = formula(length);
  term.energy = value.energy;
  term.collapsed = length == 0 && value.force != 0;
  term.offset[0] = arm;
  if (length > 0) term.force[0] = (value.force / length) * arm;
  return term;
}

/// `a` and `b` lead from the vertex to its two partners. An arm of zero length breaks the angle.
template <class Real, class Formula>
DOPPIO_FORMULA TermValue<Real, 2> angle_value(Formula const& formula, Vec3<Real> const& a,
                                              Vec3<Real> const& b) {
  TermValue<Real, 2> term;
  Real const length_a = sqrt(norm2(a));
  Real const length_b = sqrt(norm2(b));
  term.broken = !(length_a > 0 && length_b > 0);
  if (term.broken) return term;
  Vec3<Real> const along_a = (1 / length_a) * a;
  Vec3<Real> const along_b = (1 / length_b) * b;
  Vec3<Real> const normal = cross(along_a, along_b);
  Real const sine = sqrt(norm2(normal));
  // The arc cosine would lose half the digits near pi, which is where stiff chains are.
  Real const phi = atan2(sine, dot(along_a, along_b));
  term.energy = formula(phi).energy;

  // In a straight line the force has no direction. So where |cos phi| exceeds 1 - 1e-10, torque
  // over sine keeps its value from there, and the force fades with the length of the normal.
  Real const least(1.4142135623730951e-5);
  Real const most = std::numbers::pi_v<Real> - least;
  bool const straight = sine < least;
  Real const torque = formula(straight ? (phi < 1 ? least : most) : phi).torque;
  Real const factor = torque / (straight ? least : sine);
  term.offset[0] = a;
  term.offset[1] = b;
  term.force[0] = (factor / length_a) * cross(along_a, normal);
  term.force[1] = (factor / length_b) * cross(normal, along_b);
  return term;
}

/// `a`, `b` and `c` are the three links of a chain whose second particle is the holder. The angle
/// is in [0, 2 pi], and 0 for cis. Two links whose cross product is 1e-4 or less break the term.
template <class Real, class Formula>
DOPPIO_FORMULA TermValue<Real, 3> dihedral_value(Formula const& formula, Vec3<Real> const& a,
                                                 Vec3<Real> const& b, Vec3<Real> const& c) {
  TermValue<Real, 3> term;
  Vec3<Real> const near_normal = cross(a, b);
  Vec3<Real> const far_normal = cross(b, c);
  Real const least_norm2(1e-8);
  term.broken = !(norm2(near_normal) > least_norm2 && norm2(far_normal) > least_norm2);
  if (term.broken) return term;
  Real const axis = sqrt(norm2(b));
  Real const phi = atan2(axis * dot(near_normal, c), dot(near_normal, far_normal));
  Angular<Real> const value = formula(phi < 0 ? phi + 2 * std::numbers::pi_v<Real> : phi);
  term.energy = value.energy;

  // The ends are pushed along the normals of their planes, and the inner two cancel the net force
  // and torque. Unlike the derivative of cos phi, this has no singularity at cis and trans.
  Vec3<Real> const first = (-value.torque * axis / norm2(near_normal)) * near_normal;
  Vec3<Real> const last = (value.torque * axis / norm2(far_normal)) * far_normal;
  term.offset[0] = Real(-1) * a;
  term.offset[1] = b;
  term.offset[2] = b + c;
  term.force[0] = first;
  term.force[1] = (dot(a, b) / norm2(b)) * first - (1 + dot(c, b) / norm2(b)) * last;
  term.force[2] = last;
  return term;
}

}  // namespace doppio
