#include "physics/potentials.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <set>
#include <vector>

namespace doppio {
namespace {

using std::numbers::pi;

/// A potential, an interval on which it is smooth, and one value worked out separately.
template <class Potential> struct Row {
  Potential potential;
  double from, to;
  double r, energy;
};

std::vector<Row<PairPotential>> const pair_rows{
    {LennardJones{.epsilon = 2, .sigma = 1, .cutoff = 2.5}, 0.8, 2.4, std::pow(2, 1. / 6), -2},
    {LennardJones{.epsilon = 2, .sigma = 0.5, .cutoff = 2, .shift = 0.1, .offset = 1, .min = 0.3},
     1.4, 2.9, 1.5, 0.8},
    {Wca{.epsilon = 3, .sigma = 2}, 1.6, 2.2, 2, 3},
};

std::vector<Row<BondPotential>> const bond_rows{
    {FeneBond{.k = 30, .d_r_max = 2, .r_0 = 3}, 1.1, 4.9, 4, -60 * std::log(0.75)},
    {HarmonicBond{.k = 10, .r_0 = 1}, 0.1, 5, 4.5, 61.25},
    {VirtualBond{}, 0.1, 5, 1, 0},
};

std::vector<Row<AnglePotential>> const angle_rows{
    {AngleCosine{.bend = 4, .phi0 = pi}, 0, pi, 2 * pi / 3, 2},
    {AngleHarmonic{.bend = 4, .phi0 = 2}, 0, pi, 0.5, 4.5},
};

std::vector<Row<DihedralPotential>> const dihedral_rows{
    {Dihedral{.bend = 2, .mult = 3, .phase = pi / 2}, 0, 2 * pi, pi / 2, 4},
};

template <class Potential> void check(std::vector<Row<Potential>> const& rows) {
  std::set<std::size_t> kinds;
  for (auto const& row : rows) {
    kinds.insert(row.potential.index());
    auto const at = [&](auto r) {
      auto const [energy, force] =
          std::visit([&](auto const& formula) { return formula(r); }, row.potential);
      return Radial<double>{energy, force};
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
  EXPECT_EQ(kinds.size(), std::variant_size_v<Potential>) << "a potential has no row";
}

TEST(Potentials, PairForceIsMinusTheSlopeOfTheEnergy) { check(pair_rows); }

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
