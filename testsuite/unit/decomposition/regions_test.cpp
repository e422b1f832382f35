#include "decomposition/regions.hpp"
#include "decomposition/scattered.hpp"
#include "support/ranks.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace doppio {
namespace {

constexpr ParticleId scattered_count = 300;

/// Each third particle is a site of one anywhere, and the next holds a bond to one anywhere.
struct Linked {
  Linked(Box const& box, Communicator const& ranks) {
    std::mt19937 bits(1);  // NOLINT(bugprone-random-generator-seed)
    std::uniform_real_distribution<double> fraction(-0.2, 1.2);
    for (ParticleId id = 0; id < scattered_count; ++id) {
      positions.push_back(times(box.edges, {fraction(bits), fraction(bits), fraction(bits)}));
      auto const other = static_cast<ParticleId>((id + 1 + bits() % 200) % scattered_count);
      if (id % 3 < 2) links.emplace_back(id, other);
      if (static_cast<int>(bits() % ranks.size()) != ranks.rank()) continue;
      auto const i = static_cast<Index>(own.size());
      own.append({&id, 1});
      own.write(column::position).set(i, positions.back());
      if (id % 3 == 0) own.write(column::site_reference)(i) = other;
      Bond const bond{.id = 0, .holder = id, .partners = {other, no_particle, no_particle}};
      if (id % 3 == 1) own.set_bonds(i, {&bond, 1});
    }
  }

  std::vector<Vec3d> positions;
  std::vector<std::pair<ParticleId, ParticleId>> links;
  Particles own;
};

/// By the distance from the centre of the brick.
bool resides(Vec3d const& position, Regions const& regions, int rank) {
  bool inside = true;
  for (int axis = 2; axis >= 0; rank /= regions.shape[axis--]) {
    int const layers = regions.shape[axis];
    int const layer = rank % layers;
    double const width = regions.box.edges[axis] / layers;
    double offset = position[axis] - (layer + 0.5) * width;
    if (regions.box.periodic[axis]) {
      offset = std::remainder(offset, regions.box.edges[axis]);
    } else if ((layer == 0 && offset < 0) || (layer == layers - 1 && offset > 0)) {
      offset = 0;
    }
    inside = inside && std::abs(offset) < width + regions.reach;
  }
  return inside;
}

Demand demand_of(int rank, Linked const& system, Regions const& regions, int ranks) {
  auto const lives = [&](ParticleId id, int at) {
    return resides(system.positions[id], regions, at);
  };
  auto const is_needed = [&](ParticleId id, int at) {
    return lives(id, at) || std::ranges::any_of(system.links, [&](auto const& link) {
             return (link.first == id && lives(link.second, at)) ||
                    (link.second == id && lives(link.first, at));
           });
  };
  Demand demand;
  for (Index i = 0; i < std::ssize(system.own); ++i) {
    ParticleId const id = system.own.read(column::id)(i);
    if (!is_needed(id, rank)) continue;
    (lives(id, rank) ? demand.residents : demand.linked).push_back(i);
    for (int peer = 0; peer < ranks; ++peer) {
      if (is_needed(id, peer)) demand.peers.insert(peer);
    }
  }
  return demand;
}

TEST(Regions, DemandTheirResidentsAndWhatIsLinkedToThem) {
  auto const ranks = test::all_ranks();
  Box const box{.edges = {50, 60, 70}, .periodic = {true, false, true}};
  Linked const system(box, ranks);
  for (Vec3i const& shape : test::all_rank_grids(ranks.size())) {
    Regions const regions{box, shape, 1.5};
    auto const demands = find_demands(system.own, regions, ranks);
    for (int rank = 0; rank < ranks.size(); ++rank) {
      Demand const expected = demand_of(rank, system, regions, ranks.size());
      EXPECT_EQ(demands[rank].residents, expected.residents);
      EXPECT_EQ(demands[rank].linked, expected.linked);
      EXPECT_EQ(demands[rank].peers, expected.peers);
    }
  }
}

}  // namespace
}  // namespace doppio
