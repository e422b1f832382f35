#include "engine/bonded_rows.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <vector>

namespace doppio {
namespace {

constexpr BondedKinds all_kinds{.bonds = true, .angles = true, .dihedrals = true};
constexpr Bond spring{.id = 2, .holder = 30, .partners = {10, no_particle, no_particle}};
constexpr Bond angle{.id = 5, .holder = 20, .partners = {30, 10, no_particle}};
constexpr Bond torsion{.id = 9, .holder = 20, .partners = {10, 30, 40}};

struct Rows : testing::Test {
  Rows() {
    table.set(spring.id, HarmonicBond{.k = 2, .r_0 = 1});
    table.set(angle.id, AngleCosine{.bend = 3, .phi0 = 1});
    table.set(torsion.id, Dihedral{.bend = 4, .mult = 2, .phase = 0.3});
    particles.append(ids);
  }

  void build(std::vector<Bond> const& bonds, BondedKinds kinds = all_kinds) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
      std::vector<Bond> own;
      for (Bond const& bond : bonds) {
        bond.for_each_member([&](ParticleId member) {
          if (member == ids[i]) own.push_back(bond);
        });
      }
      particles.set_bonds(i, own);
    }
    rows.build(particles, table, kinds, [&](ParticleId id) { return particles.find(id); });
  }

  Fault fault(BondedEntry const& entry, Index own) const {
    return fault_of(FaultKind::broken_bond, entry, own, table, [&](Index j) { return ids[j]; });
  }

  std::array<ParticleId, 4> ids{40, 20, 10, 30};
  Particles particles;
  BondTable table;
  BondedRows rows;
};

TEST_F(Rows, HoldOnlyTheChosenKinds) {
  build({spring, angle, torsion}, {.bonds = true, .dihedrals = true});
  EXPECT_TRUE(std::ranges::equal(rows.row_starts(), std::array{0, 1, 2, 4, 6}));
  build({spring, angle, torsion}, BondedKinds::only(BondedKind::angle));
  EXPECT_TRUE(std::ranges::equal(rows.row_starts(), std::array{0, 0, 1, 2, 3}));
}

TEST_F(Rows, ShowEveryMemberTheSameTerm) {
  build({torsion});
  for (Index i = 0; i < 4; ++i) {
    ASSERT_EQ(rows.row(i).size(), 1U);
    EXPECT_EQ(fault(rows.row(i)[0], i), (Fault{FaultKind::broken_bond, 20, 10, 9, 30, 40}));
    EXPECT_EQ(rows.row(i)[0].is_held(), ids[i] == torsion.holder);
  }
}

TEST_F(Rows, AreSortedAsTheirFaults) {
  build({angle, {.id = 9, .holder = 20, .partners = {10, 40, 30}}, torsion, spring});
  for (Index i = 0; i < 4; ++i) {
    EXPECT_TRUE(std::ranges::is_sorted(rows.row(i), {},
                                       [&](BondedEntry const& entry) { return fault(entry, i); }));
  }
}

TEST_F(Rows, LeaveOutWhatCannotActAndKeepItsFault) {
  build({{.id = angle.id, .holder = 20, .partners = {10, 99, no_particle}}});
  EXPECT_TRUE(rows.empty());
  EXPECT_EQ(rows.standing_fault(), (Fault{FaultKind::missing_partner, 20, 99, angle.id, 10}));
  build({{.id = spring.id, .holder = 20, .partners = {10, 30, no_particle}}});
  EXPECT_TRUE(rows.empty());
  EXPECT_EQ(rows.standing_fault(), (Fault{FaultKind::undefined_bond, 20, 10, spring.id, 30}));
  build({angle});
  EXPECT_FALSE(rows.standing_fault());
}

}  // namespace
}  // namespace doppio
