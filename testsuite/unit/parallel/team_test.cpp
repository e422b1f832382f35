#include "parallel/team.hpp"

#include "base/error.hpp"
#include "parallel/cores.hpp"
#include "support/ranks.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

namespace doppio {
namespace {

TEST(Team, ItsThreadsActAsRanks) {
  auto const processes = test::all_ranks();
  auto const parcel = [](int from, int to) {
    return Bytes(from * to * 1000, static_cast<std::byte>(from + 16 * to));
  };
  Team team(3);
  team.run([&](int thread) {
    Communicator const ranks = processes.for_thread(team, thread);
    EXPECT_EQ(ranks.rank(), 3 * processes.rank() + thread);
    EXPECT_EQ(ranks.sum(ranks.rank() + 1), ranks.size() * (ranks.size() + 1) / 2);
    std::vector<int> everyone(ranks.size());
    std::iota(everyone.rbegin(), everyone.rend(), 0);
    std::vector<Communicator::Parcel> parcels;
    parcels.reserve(everyone.size());
    for (int const to : everyone) parcels.push_back({to, parcel(ranks.rank(), to)});
    auto const received = ranks.exchange(std::move(parcels), everyone);
    auto const gathered = ranks.all_gather(parcel(ranks.rank(), 1));
    for (int k = 0; k < ranks.size(); ++k) {
      EXPECT_EQ(received[k], parcel(everyone[k], ranks.rank()));
      EXPECT_EQ(gathered[k], parcel(k, 1));
    }
  });
}

TEST(Team, NobodyWaitsForAThreadThatHasThrown) {
  Team team(4);
  for (int failing = 0; failing < team.size(); ++failing) {
    auto const work = [&](int thread) {
      team.meet();
      if (thread == failing) throw std::bad_alloc();
      team.meet();
      ADD_FAILURE() << "the meeting has taken place";
    };
    EXPECT_THROW(team.run(work), std::bad_alloc);
  }
  EXPECT_NO_THROW(team.run([&](int /*thread*/) { team.meet(); }));
}

TEST(Cores, EachRankGetsItsShare) {
  std::vector<int> const all{0, 1, 2, 3, 4, 5};
  auto const share = [](std::vector<CoreClaim> const& claims) { return fair_share(claims); };
  EXPECT_EQ(share({{"a", all, HUGE_VAL}}), 6);
  EXPECT_EQ(share({{"a", all, 2.5}}), 2);
  EXPECT_EQ(share({{"a", all, HUGE_VAL}, {"b", all, HUGE_VAL}}), 6);
  EXPECT_EQ(share(std::vector<CoreClaim>(3, {"a", all, HUGE_VAL})), 2);
  EXPECT_EQ(share(std::vector<CoreClaim>(7, {"a", all, HUGE_VAL})), 1);
  EXPECT_EQ(share({{"a", {0, 1}, HUGE_VAL}, {"a", {2, 3, 4}, HUGE_VAL}}), 2);
}

}  // namespace
}  // namespace doppio
