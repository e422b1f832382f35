#include "cuda/roster.hpp"
#include "support/ranks.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace doppio::cuda {
namespace {

constexpr int per_rank = 100;

/// A chain along x with one particle per unit of length, dealt out to the ranks like cards.
State dealt_chain(Communicator const& ranks) {
  State state;
  int const count = per_rank * ranks.size();
  state.box.edit().edges = {1.0 * count, 5, 5};
  state.list_settings.edit().rank_grid = {ranks.size(), 1, 1};
  for (ParticleId id = ranks.rank(); id < count; id += ranks.size()) {
    std::size_t const i = state.particles.size();
    state.particles.append({&id, 1});
    state.particles.write(column::position).set(i, {id + 0.5, 1, 1});
    Bond const bond{
        .id = 0, .holder = id, .partners = {(id + 1) % count, no_particle, no_particle}};
    state.particles.set_bonds(i, {&bond, 1});
  }
  return state;
}

TEST(Roster, HoldsNoMoreOnMoreRanks) {
  auto const ranks = test::all_ranks();
  State const state = dealt_chain(ranks);
  Roster roster(state, ranks);
  roster.renew(/*reach=*/2);
  EXPECT_FALSE(roster.is_stale());
  EXPECT_EQ(roster.total(), per_rank * ranks.size());
  EXPECT_EQ(std::ranges::count(roster.is_resident(), 1),
            std::min(2 * per_rank + 4, per_rank * ranks.size()));
  EXPECT_LE(roster.known().size(), 3 * per_rank + 6);
  roster.known().for_each_bond([&](std::size_t home, Bond const& bond) {
    EXPECT_EQ(roster.is_resident()[home], 1);
    EXPECT_NE(roster.known().find(bond.partners[0]), not_found);
  });
}

TEST(Roster, CarriesVectorsToTheHomesAndBack) {
  auto const ranks = test::all_ranks();
  State const state = dealt_chain(ranks);
  Roster roster(state, ranks);
  roster.update();
  std::vector<Vec3d> own;
  state.particles.copy(column::position, own);

  std::vector<Vec3d> const by_home = roster.spread(own);
  ASSERT_EQ(by_home.size(), roster.known().size());
  std::vector<Roster::Value> in_brick;
  for (Index home = 0; home < std::ssize(by_home); ++home) {
    ParticleId const id = roster.known().read(column::id)(home);
    EXPECT_EQ(by_home[home].x, id + 0.5);
    if (id / per_rank == ranks.rank()) in_brick.push_back({home, by_home[home]});
  }
  EXPECT_EQ(roster.collect(in_brick), own);
}

}  // namespace
}  // namespace doppio::cuda
