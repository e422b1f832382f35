// The registry of formulas.
//
// This text has no include guard, no namespace and no library includes, because each engine takes
// it into its own surroundings: potentials.hpp for scalars on host and device, and the vector
// engine once for every instruction set. A formula is a template on the number type `Real`. It may
// use arithmetic, comparisons, `select`, `abs`, `sqrt`, `exp`, `log`, `sin`, `cos` and
// `interpolate`, and converts its parameters with `Real(...)`.
//
// `describe(table)` declares a potential's names and parameters, once, for the script interface.
// `prepare()`, if there is one, works out constants from the parameters. It returns what is wrong
// with them, or null.

/// A central potential at one distance r.
template <class Real> struct Radial {
  Real energy;
  Real force;  ///< -dU/dr, so positive repels
};

/// A potential at one angle phi.
template <class Real> struct Angular {
  Real energy;
  Real torque;  ///< -dU/dphi
};

#include "physics/expression.inl"
#include "physics/pair/twelve_six.inl"
#include "physics/power.inl"
#include "physics/tabulation.inl"

// A pair potential has `range()`, from which on it is zero, `acts()`, which is false if its
// parameters switch it off, and `operator()(r)` for r below the range. GayBerne and Dpd need more
// than r, and so lack the last: see pair_geometry.hpp.
#include "physics/pair/bmhtf.inl"
#include "physics/pair/buckingham.inl"
#include "physics/pair/dpd.inl"
#include "physics/pair/expression.inl"
#include "physics/pair/gaussian.inl"
#include "physics/pair/gay_berne.inl"
#include "physics/pair/generic_lennard_jones.inl"
#include "physics/pair/hat.inl"
#include "physics/pair/hertzian.inl"
#include "physics/pair/lennard_jones.inl"
#include "physics/pair/lennard_jones_cos.inl"
#include "physics/pair/lennard_jones_cos2.inl"
#include "physics/pair/morse.inl"
#include "physics/pair/smooth_step.inl"
#include "physics/pair/soft_sphere.inl"
#include "physics/pair/tabulated.inl"
#include "physics/pair/wca.inl"
template <template <class...> class List>
using PairPotentials = List<LennardJones, Wca, GenericLennardJones, LennardJonesCos,
                            LennardJonesCos2, SmoothStep, Bmhtf, Morse, Buckingham, SoftSphere, Hat,
                            Hertzian, Gaussian, TabulatedPair, ExpressionPair, GayBerne, Dpd>;

/// Of any radial formula, given the properties of its two particles.
template <class Formula, class Real, class Pair>
DOPPIO_FORMULA Radial<Real> radial_value(Formula const& formula, Real r, Pair const& pair) {
  if constexpr (std::is_same_v<Formula, ExpressionPair>) {
    return formula.at(r, pair);
  } else {
    return formula(r);
  }
}

// A bond potential has `range()`, which is not positive if it declares none, `holds(r)`, and
// `operator()(r)` for where it holds.
#include "physics/bonded/expression.inl"
#include "physics/bonded/fene.inl"
#include "physics/bonded/harmonic.inl"
#include "physics/bonded/quartic.inl"
#include "physics/bonded/tabulated.inl"
#include "physics/bonded/virtual.inl"

#include "physics/bonded/coulomb.inl"
#include "physics/bonded/rigid.inl"
#include "physics/bonded/thermalized.inl"
template <template <class...> class List>
using BondPotentials =
    List<FeneBond, HarmonicBond, VirtualBond, QuarticBond, TabulatedDistance, RigidBond,
         ThermalizedBond, BondedCoulomb, BondedCoulombSRBond, ExpressionBond>;

// An angle potential has `operator()(phi)` for the inner angle, in [0, pi].
#include "physics/bonded/angle_cosine.inl"
#include "physics/bonded/angle_cossquare.inl"
#include "physics/bonded/angle_harmonic.inl"
template <template <class...> class List>
using AnglePotentials =
    List<AngleCosine, AngleHarmonic, AngleCossquare, TabulatedAngle, ExpressionAngle>;

// A dihedral potential has `operator()(phi)` for the dihedral angle, in [0, 2 pi].
#include "physics/bonded/dihedral.inl"
template <template <class...> class List>
using DihedralPotentials = List<Dihedral, TabulatedDihedral, ExpressionDihedral>;
