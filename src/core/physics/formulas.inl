// The registry of formulas.
//
// This text has no include guard, no namespace and no library includes, because each engine takes
// it into its own surroundings: potentials.hpp for scalars on host and device, and the vector
// engine once for every instruction set. A formula is a template on the number type `Real`. It may
// use arithmetic, comparisons, `select`, `abs`, `sqrt`, `exp` and `log`, and converts its
// parameters with `Real(...)`. A formula of an angle may also use `sin` and `cos`.
//
// `describe(table)` declares a potential's names and parameters, once, for the script interface.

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

#include "physics/pair/twelve_six.inl"

// A pair potential has `range()`, from which on it is zero, `acts()`, which is false if its
// parameters switch it off, and `operator()(r)` for r below the range.
#include "physics/pair/lennard_jones.inl"
#include "physics/pair/wca.inl"
template <template <class...> class List> using PairPotentials = List<LennardJones, Wca>;

// A bond potential has `range()`, which is not positive if it declares none, `holds(r)`, and
// `operator()(r)` for where it holds.
#include "physics/bonded/fene.inl"
#include "physics/bonded/harmonic.inl"
#include "physics/bonded/virtual.inl"
template <template <class...> class List>
using BondPotentials = List<FeneBond, HarmonicBond, VirtualBond>;

// An angle potential has `operator()(phi)` for the inner angle, in [0, pi].
#include "physics/bonded/angle_cosine.inl"
#include "physics/bonded/angle_harmonic.inl"
template <template <class...> class List> using AnglePotentials = List<AngleCosine, AngleHarmonic>;

// A dihedral potential has `operator()(phi)` for the dihedral angle, in [0, 2 pi].
#include "physics/bonded/dihedral.inl"
template <template <class...> class List> using DihedralPotentials = List<Dihedral>;
