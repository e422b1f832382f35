#include "decomposition/scattered.hpp"
#include "support/ranks.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace doppio {
namespace {

TEST(DomainGrid, IsBalancedAndDescending) {
  EXPECT_EQ(balanced_rank_grid(1), (Vec3i{1, 1, 1}));
  EXPECT_EQ(balanced_rank_grid(4), (Vec3i{2, 2, 1}));
  EXPECT_EQ(balanced_rank_grid(7), (Vec3i{7, 1, 1}));
  EXPECT_EQ(balanced_rank_grid(12), (Vec3i{3, 2, 2}));
  EXPECT_EQ(balanced_rank_grid(1000), (Vec3i{10, 10, 10}));
}

TEST(Migration, GivesParticlesOnFacesAndCornersExactlyOneOwner) {
  auto const ranks = test::all_ranks();
  Box const box{{50, 50, 50}};
  std::vector<double> coordinates;
  for (int face = 0; face <= ranks.size(); ++face) {
    double const x = 50.0 * face / ranks.size();
    coordinates.insert(coordinates.end(), {std::nextafter(x, -99), x, std::nextafter(x, 99)});
  }
  std::vector<Vec3d> positions;
  for (double const x : coordinates) {
    for (double const y : coordinates) {
      for (double const z : coordinates) positions.push_back({x, y, z});
    }
  }

  for (Vec3i const& shape : test::all_rank_grids(ranks.size())) {
    DomainGrid const grid(box, shape, ranks.rank());
    Particles const particles = test::scattered(positions, grid, ranks);
    std::vector<double> owners(positions.size());
    for (std::size_t i = 0; i < particles.size(); ++i) {
      owners[particles.read(column::id)(i)] += 1;
      EXPECT_EQ(grid.owner(particles.read(column::position).vector(i)), ranks.rank());
    }
    ranks.sum(owners);
    EXPECT_EQ(std::ranges::count(owners, 1), std::ssize(positions));
  }
}

TEST(Migration, ReportsAnImageCountThatWouldOverflow) {
  Particles particles;
  particles.append(std::vector<ParticleId>{6});
  particles.write(column::position).set(0, {3e9 + 0.5, 0, 0});
  FaultLog faults;
  fold_positions(particles, Box(), faults);
  EXPECT_EQ(faults.lowest(), (Fault{.kind = FaultKind::runaway, .particle = 6}));
  EXPECT_EQ(particles.read(column::position)(0), 0.5);
}

}  // namespace
}  // namespace doppio
