#include "decomposition/halo.hpp"

#include "decomposition/scattered.hpp"
#include "support/ranks.hpp"
#include "support/systems.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace doppio {
namespace {

/// For each particle, how many images of any particle are within `reach`, by trying them all.
std::vector<double> neighbor_counts(std::vector<Vec3d> const& positions, Box const& box,
                                    double reach) {
  std::vector<double> counts(positions.size(), -1);  // a particle finds itself
  for (int image = 0; image < 125; ++image) {
    Vec3i const turns{image / 25 - 2, image / 5 % 5 - 2, image % 5 - 2};
    Vec3d shift;
    bool exists = true;
    for (int axis = 0; axis < 3; ++axis) {
      shift[axis] = turns[axis] * box.edges[axis];
      exists = exists && (box.periodic[axis] || turns[axis] == 0);
    }
    for (std::size_t i = 0; exists && i < positions.size(); ++i) {
      for (Vec3d const& other : positions) {
        if (norm2(box.minimum_image(positions[i] - other) + shift) < reach * reach) ++counts[i];
      }
    }
  }
  return counts;
}

/// The same through the halo: each pair puts a unit force on both of its particles.
std::vector<double> counts_through_halo(std::vector<Vec3d> const& positions, DomainGrid const& grid,
                                        double reach, Communicator const& ranks) {
  Particles owned = test::scattered(positions, grid, ranks);
  Ghosts halo;
  halo.connect(owned, half_shell_routes(owned, grid, {reach, reach, reach}), ranks);
  auto const count_pairs = [&](std::size_t i, Particles const& others, std::size_t first,
                               ColumnView<double> on_others) {
    Vec3d const position = owned.read(column::position).vector(i);
    for (std::size_t j = first; j < others.size(); ++j) {
      if (norm2(position - others.read(column::position).vector(j)) >= reach * reach) continue;
      owned.write(column::force)(i) += 1;
      on_others(j) += 1;
    }
  };
  for (std::size_t i = 0; i < owned.size(); ++i) {
    count_pairs(i, owned, i + 1, owned.write(column::force));
    count_pairs(i, halo.particles(), 0, halo.forces());
  }
  halo.return_sums(column::force, owned, ranks);

  std::vector<double> counts(positions.size());
  for (std::size_t i = 0; i < owned.size(); ++i) {
    counts[owned.read(column::id)(i)] = owned.read(column::force)(i);
  }
  ranks.sum(counts);
  return counts;
}

TEST(Halo, HoldsEveryPairOnceInAnyGridAndBox) {
  auto const ranks = test::all_ranks();
  auto const positions = test::random_vectors(80, 5, 1);
  for (unsigned open = 0; open < 8; ++open) {
    Box const box{{4, 5, 6.5}, {(open & 1U) == 0, (open & 2U) == 0, (open & 4U) == 0}};
    for (double const reach : {0.9, 2.4, 4.3}) {
      auto const expected = neighbor_counts(positions, box, reach);
      for (Vec3i const& shape : test::all_rank_grids(ranks.size())) {
        EXPECT_EQ(counts_through_halo(positions, {box, shape, ranks.rank()}, reach, ranks),
                  expected)
            << "open axes " << open << ", reach " << reach;
      }
    }
  }
}

}  // namespace
}  // namespace doppio
