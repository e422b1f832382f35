#include "state/directory.hpp"

#include "base/error.hpp"
#include "state/particles.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace doppio {
namespace {

using Ids = std::vector<ParticleId>;
using Bonds = std::vector<Bond>;

Bond bond(ParticleId holder, ParticleId partner) {
  Bond result{.id = 0, .holder = holder};
  result.partners[0] = partner;
  return result;
}

/// The chain 0-1-2-3-4.
class DirectoryTest : public testing::Test {
 protected:
  DirectoryTest() {
    add({0, 1, 2, 3, 4});
    directory.add_bonds(Bonds{bond(0, 1), bond(1, 2), bond(3, 2), bond(3, 4)});
  }

  void add(Ids const& ids) {
    directory.add(ids);
    particles.append(ids);
  }
  Ids exclusions(ParticleId id) const {
    return {directory.exclusions(id).begin(), directory.exclusions(id).end()};
  }
  Bonds delivered_bonds(ParticleId id) {
    for (Bytes changes; !(changes = directory.take_changes()).empty();) {
      Directory::apply_changes(changes, particles);
    }
    auto const row = particles.bonds(particles.find(id));
    return {row.begin(), row.end()};
  }

  Directory directory;
  Particles particles;
};

TEST_F(DirectoryTest, GivesABondToBothMembers) {
  EXPECT_EQ(delivered_bonds(2), (Bonds{bond(1, 2), bond(3, 2)}));
  EXPECT_EQ(directory.bonds_held_by(2), Bonds{});
}

TEST_F(DirectoryTest, GivesABondToAPartnerThatComesLater) {
  directory.add_bonds(Bonds{bond(4, 9)});
  delivered_bonds(4);
  add({9});
  EXPECT_EQ(delivered_bonds(9), Bonds{bond(4, 9)});
}

TEST_F(DirectoryTest, LeavesNothingOfARemovedParticle) {
  directory.add_exclusion(0, 2);
  delivered_bonds(1);
  directory.remove(Ids{2});
  EXPECT_EQ(delivered_bonds(1), Bonds{bond(0, 1)});
  EXPECT_EQ(directory.bonds_held_by(3), Bonds{bond(3, 4)});
  EXPECT_EQ(exclusions(0), Ids{});
}

TEST_F(DirectoryTest, RefusedEditsChangeNothing) {
  directory.add_exclusion(0, 1);
  EXPECT_THROW(directory.add(Ids{7, 8, 7}), Error);
  EXPECT_THROW(directory.remove(Ids{0, 7}), Error);
  EXPECT_THROW(directory.add_bonds(Bonds{bond(0, 2), bond(0, 1)}), Error);
  EXPECT_THROW(directory.add_bonds(Bonds{bond(0, 0)}), Error);
  EXPECT_THROW(directory.replace_bonds_held_by(0, Bonds{bond(0, 3), bond(0, -2)}), Error);
  EXPECT_THROW(directory.remove_bond(bond(1, 0)), Error);
  EXPECT_THROW(directory.add_exclusion(1, 0), Error);
  EXPECT_THROW(directory.replace_exclusions(0, Ids{2, 7}), Error);

  EXPECT_EQ(directory.ids().ascending(), (Ids{0, 1, 2, 3, 4}));
  EXPECT_EQ(delivered_bonds(0), Bonds{bond(0, 1)});
  EXPECT_EQ(exclusions(0), Ids{1});
}

TEST_F(DirectoryTest, ExcludesAlongBondsInBothDirections) {
  directory.exclude_bonded_neighbors(2);
  EXPECT_EQ(exclusions(0), (Ids{1, 2}));
  EXPECT_EQ(exclusions(2), (Ids{0, 1, 3, 4}));
  EXPECT_EQ(exclusions(4), (Ids{2, 3}));
}

}  // namespace
}  // namespace doppio
