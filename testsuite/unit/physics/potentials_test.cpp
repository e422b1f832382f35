#include "physics/potentials.hpp"

#include "state/kept.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <numbers>
#include <set>
#include <vector>

namespace doppio {
namespace {

using std::numbers::pi;

/// A potential, an interval on which it is smooth, and one value worked out separately.
template <class Potential> struct Row {
  Kept<Potential> potential;
  double from, to;
  double r, energy;
};

// Tables of a straight line, for which linear interpolation is exact.
constexpr std::array falling{7.0, 4.0, 1.0};
constexpr std::array threes{3.0, 3.0, 3.0};
template <class Kind> Kind table(double min, double max, std::array<double, 3> const& force) {
  return {{.min = min, .max = max, .energy = {falling.data(), 3}, .force = {force.data(), 3}}};
}

// U = x^3 with the force -3 x^2, by the numbers of the operations, which must never change.
constexpr std::array<double, 12> cube_steps{5, 8, 0, 0, 2, 5, 8, 0, 3, 4, 0, 1};
constexpr std::array<double, 2> cube_constants{-3, 3};
constexpr Expression cube{{cube_steps.data(), 12}, {cube_constants.data(), 2}};

std::vector<Row<PairPotential>> const pair_rows{
    {ExpressionPair{cube, 3}, 0.1, 2.9, 2, 8},
    {LennardJones{.epsilon = 2, .sigma = 1, .cutoff = 2.5}, 0.8, 2.4, std::pow(2, 1. / 6), -2},
    {LennardJones{.epsilon = 2, .sigma = 0.5, .cutoff = 2, .shift = 0.1, .offset = 1, .min = 0.3},
     1.4, 2.9, 1.5, 0.8},
    {Wca{.epsilon = 3, .sigma = 2}, 1.6, 2.2, 2, 3},
    {GenericLennardJones{.epsilon = 2, .sigma = 1, .cutoff = 3, .e1 = 4, .e2 = 2, .b1 = 3, .b2 = 1},
     0.7, 2.9, 2, -0.125},
    {GenericLennardJones{.epsilon = 2,
                         .sigma = 1,
                         .cutoff = 3,
                         .e1 = 2.5,
                         .e2 = 0.5,
                         .b1 = 32,
                         .b2 = 1,
                         .delta = 14,
                         .lam = 0.5},
     0.1, 2.9, 3, 0.5},
    {LennardJonesCos{.epsilon = 2, .sigma = 1, .cutoff = 2}, 0.9, 2, 2, 0},
    {LennardJonesCos2{.epsilon = 2, .sigma = 1, .width = 1}, 0.9, 2.1, std::pow(2, 1. / 6) + 0.5,
     -1},
    {SmoothStep{.d = 1, .eps = 3, .cutoff = 3, .n = 3, .k0 = 2, .sig = 2}, 0.7, 2.9, 2, 1.625},
    {Bmhtf{.a = 3, .b = 2, .c = 1, .d = 0.5, .sig = 1, .cutoff = 1e3}, 0.8, 3, 1, 1.5},
    {Morse{.eps = 2, .alpha = 3, .rmin = 1, .cutoff = 1e3}, 0.5, 3, 1, -2},
    {Buckingham{.a = 5, .c = 1, .d = 2, .discont = 0.85, .cutoff = 3, .b = 1, .shift = 1}, 0.1, 2.9,
     1, 5 / std::numbers::e - 2},
    {SoftSphere{.a = 16, .n = 1.5, .cutoff = 5, .offset = 1}, 1.5, 5.9, 5, 2},
    {Hat{.f_max = 8, .cutoff = 2}, 0.1, 1.9, 1, 2},
    {Hertzian{.eps = 64, .sig = 4}, 0.1, 3.9, 3, 2},
    {Gaussian{.eps = 2, .sig = 3, .cutoff = 9}, 0.1, 8, 3, 2 * std::exp(-0.5)},
    {table<TabulatedPair>(1, 3, threes), 1.1, 2.9, 2.5, 2.5},
};

std::vector<Row<BondPotential>> const bond_rows{
    {FeneBond{.k = 30, .d_r_max = 2, .r_0 = 3}, 1.1, 4.9, 4, -60 * std::log(0.75)},
    {HarmonicBond{.k = 10, .r_0 = 1}, 0.1, 5, 4.5, 61.25},
    {QuarticBond{.k0 = 3, .k1 = 2, .r = 1}, 0.1, 5, 3, 14},
    {table<TabulatedDistance>(1, 3, threes), 1.1, 2.9, 1.5, 5.5},
    {ExpressionBond{cube}, 0.1, 3, 2, 8},
    {VirtualBond{}, 0.1, 5, 1, 0},
    {RigidBond{.r = 2}, 0.1, 5, 1, 0},
    {ThermalizedBond{}, 0.1, 5, 1, 0},
    {BondedCoulomb{.prefactor = 2}, 0.1, 5, 1, 0},
    {BondedCoulombSRBond{.q1q2 = 2}, 0.1, 5, 1, 0},
};

constexpr std::array angle_slopes{-6 / pi, -6 / pi, -6 / pi};
std::vector<Row<AnglePotential>> const angle_rows{
    {AngleCosine{.bend = 4, .phi0 = pi}, 0, pi, 2 * pi / 3, 2},
    {AngleHarmonic{.bend = 4, .phi0 = 2}, 0, pi, 0.5, 4.5},
    {AngleCossquare{.bend = 4, .phi0 = pi}, 0, pi, pi / 3, 4.5},
    {ExpressionAngle{{cube}}, 0, pi, 2, 8},
    {table<TabulatedAngle>(0, 0, angle_slopes), 0.1, 3, pi / 4, 5.5},
};

// Its column holds dU/d(cos phi), which for this line is constant only where the sine is.
constexpr std::array dihedral_slopes{3 / pi, 3 / pi, 3 / pi};
std::vector<Row<DihedralPotential>> const dihedral_rows{
    {Dihedral{.bend = 2, .mult = 3, .phase = pi / 2}, 0, 2 * pi, pi / 2, 4},
    {ExpressionDihedral{{cube}}, 0, pi, 2, 8},
    {table<TabulatedDihedral>(0, 0, dihedral_slopes), pi / 2 - 1e-4, pi / 2 + 1e-4, pi, 4},
};

template <class Potential>
void check(std::vector<Row<Potential>> const& rows, std::size_t not_radial = 0) {
  std::set<std::size_t> kinds;
  for (auto const& row : rows) {
    kinds.insert(row.potential.index());
    auto const at = [&](auto r) {
      return std::visit(
          [&]<class Formula>(Formula const& formula) {
            if constexpr (is_radial<Formula>) {
              auto const [energy, force] = formula(r);
              return Radial<double>{energy, force};
            }
            return Radial<double>{NAN, NAN};
          },
          *row.potential);
    };
    EXPECT_NEAR(at(row.r).energy, row.energy, 1e-12);
    for (int k = 0; k <= 20; ++k) {
      double const r = row.from + (row.to - row.from) * k / 20;
      double const h = 1e-6;
      double const slope = (at(r + h).energy - at(r - h).energy) / (2 * h);
      EXPECT_NEAR(at(r).force, -slope, 1e-7 * (1 + std::abs(slope))) << "at " << r;
      EXPECT_NEAR(at(static_cast<float>(r)).force, at(r).force, 2e-5 * (1 + std::abs(slope)));
    }
  }
  EXPECT_EQ(kinds.size() + not_radial, std::variant_size_v<Potential>) << "a potential has no row";
}

TEST(Potentials, PairForceIsMinusTheSlopeOfTheEnergy) { check(pair_rows, /*not_radial=*/2); }

TEST(Potentials, BondForceIsMinusTheSlopeOfTheEnergy) { check(bond_rows); }

TEST(Potentials, TorqueIsMinusTheSlopeOfTheEnergy) {
  check(angle_rows);
  check(dihedral_rows);
}

TEST(Potentials, LennardJonesIsZeroUpToItsInnerBound) {
  LennardJones const potential{.epsilon = 1, .sigma = 1, .cutoff = 2, .offset = 0.5, .min = 0.4};
  for (double const r : {0.0, 0.5, 0.89}) {
    EXPECT_EQ(potential(r).energy, 0);
    EXPECT_EQ(potential(r).force, 0);
  }
}

TEST(Potentials, ContinuousShiftEndsAtZero) {
  LennardJones potential{.epsilon = 1.5, .sigma = 0.9, .cutoff = 2.2, .offset = 0.3};
  potential.shift = potential.continuous_shift();
  EXPECT_NEAR(potential(potential.range()).energy, 0, 1e-15);
}

TEST(Potentials, BondsBreakWhereTheySay) {
  FeneBond const fene{.k = 1, .d_r_max = 1, .r_0 = 2};
  EXPECT_FALSE(fene.holds(1.0));
  EXPECT_FALSE(fene.holds(3.0));
  EXPECT_TRUE(fene.holds(std::nextafter(3.0, 0.0)));
  EXPECT_TRUE(std::isfinite(fene(std::nextafter(3.0, 0.0)).force));
  EXPECT_TRUE((HarmonicBond{.k = 1}.holds(1e9)));
  EXPECT_TRUE((HarmonicBond{.k = 1, .r_cut = 2}.holds(2.0)));
  EXPECT_FALSE((HarmonicBond{.k = 1, .r_cut = 2}.holds(2.1)));
}

}  // namespace
}  // namespace doppio
