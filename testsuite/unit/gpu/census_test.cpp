#include "gpu/census.hpp"

#include "support/ranks.hpp"

#include <gtest/gtest.h>

#include <set>
#include <string>
#include <vector>

namespace doppio::gpu {
namespace {

/// A rank that sees one A100 for each letter, which stands for its UUID.
RankDevices rank_on(std::string const& host, std::string const& uuids) {
  Probe found{.driver_version = 13000, .runtime_version = 13000, .architectures = {{80}}};
  for (char const uuid : uuids) {
    found.devices.push_back({.id = static_cast<int>(found.devices.size()),
                             .name = "A100",
                             .uuid = {uuid},
                             .capability = 80});
  }
  return {host, found};
}

std::string listed(Census const& census) {
  std::string text;
  for (auto const& [host, device] : distinct_devices(census)) {
    text += concat(host, ':', device.id, '=', device.uuid, ' ');
  }
  return text;
}

TEST(Census, RanksTakeTheDevicesOfTheirHostInTurn) {
  Census census{rank_on("a", "pq"),  rank_on("b", "rst"), rank_on("a", "pq"),
                rank_on("b", "rst"), rank_on("a", "pq"),  rank_on("b", "rst")};
  EXPECT_EQ(assign_devices(census), (std::vector{0, 0, 1, 1, 0, 2}));
  census[0].wanted = 1;
  EXPECT_EQ(assign_devices(census), (std::vector{1, 0, 1, 1, 0, 2}));
  EXPECT_FALSE(obstacle(census));
  EXPECT_EQ(listed(census), "a:0=p a:1=q b:0=r b:1=s b:2=t ");
}

TEST(Census, DevicesThatAreAllCalledZeroAreToldApart) {
  Census const census{rank_on("a", "p"), rank_on("a", "q"), rank_on("a", "p"), rank_on("b", "r")};
  EXPECT_EQ(assign_devices(census), (std::vector{0, 0, 0, 0}));
  EXPECT_EQ(listed(census), "a:0=p a:1=q b:0=r ");
}

TEST(Census, EachObstacleHasItsOwnMessageWithRankAndHost) {
  struct Case {
    void (*spoil)(RankDevices&);
    char const* words;
    ErrorKind kind = ErrorKind::no_device;
  };
  std::vector<Case> const cases{
      {[](RankDevices& rank) { rank.probe = {.runtime_version = 13000}; }, "no NVIDIA driver"},
      {[](RankDevices& rank) { rank.probe.driver_version = 12040; },
       "too old: it supports CUDA 12.4"},
      {[](RankDevices& rank) { rank.probe.devices.clear(); }, "no GPU is visible"},
      {[](RankDevices& rank) { rank.probe = {}; }, "no CUDA support"},
      {[](RankDevices& rank) { rank.wanted = 1; }, "no device 1"},
      {[](RankDevices& rank) { rank.probe.devices[0].capability = 70; }, "compute capability 7.0",
       ErrorKind::unsupported_architecture}};
  for (auto const& [spoil, words, kind] : cases) {
    Census census{rank_on("a", "p"), rank_on("b", "q"), rank_on("c", "r")};
    spoil(census[1]);
    Error const error = obstacle(census).value_or(Error(ErrorKind::internal, "none"));
    std::string const message = error.what();
    EXPECT_EQ(error.kind(), kind) << message;
    EXPECT_TRUE(message.starts_with("CUDA error: ") && message.ends_with("(rank 1 on b)") &&
                message.find(words) != std::string::npos)
        << message;
  }
}

TEST(Census, MachineCodeServesItsMajorVersionAndPtxAllLaterOnes) {
  auto const served = [](std::vector<int> const& built, char const* list) {
    std::set<int> capabilities;
    for (int const capability : {70, 75, 80, 86, 90, 120}) {
      if (is_supported({.capability = capability}, built_architectures(built, list))) {
        capabilities.insert(capability);
      }
    }
    return capabilities;
  };
  EXPECT_EQ(served({80}, "80-real"), (std::set{80, 86}));
  EXPECT_EQ(served({86}, "86"), (std::set{86, 90, 120}));
  EXPECT_EQ(served({75, 90}, "75-virtual,90-real"), (std::set{75, 80, 86, 90, 120}));
}

TEST(Census, EveryRankLearnsOfAllOthers) {
  Communicator const ranks = test::all_ranks();
  int const own = ranks.rank();
  Census const census = take_census(ranks, own % 2 == 1 ? std::optional(own) : std::nullopt);
  ASSERT_EQ(std::ssize(census), ranks.size());
  for (int rank = 0; rank < ranks.size(); ++rank) {
    EXPECT_EQ(census[rank].wanted.value_or(-1), rank % 2 == 1 ? rank : -1);
    EXPECT_FALSE(census[rank].host.empty());
    EXPECT_EQ(census[rank].probe.runtime_version, census[own].probe.runtime_version);
  }
}

}  // namespace
}  // namespace doppio::gpu
