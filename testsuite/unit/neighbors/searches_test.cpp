#include "neighbors/cell_grid.hpp"
#include "neighbors/kd_tree.hpp"
#include "support/systems.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <vector>

namespace doppio {
namespace {

/// A dense clump, a second one far away, a stray point and a duplicate.
std::vector<Vec3d> uneven_points() {
  auto points = test::random_vectors(300, 3, 1);
  for (Vec3d const& point : test::random_vectors(100, 1, 2)) {
    points.push_back(point + Vec3d{1e6, 0, -4e3});
  }
  points.push_back({-1e30, 0, 0});
  points.push_back(points.front());
  return points;
}

TEST(CellGrid, VisitsEachNearPointOnce) {
  auto const points = uneven_points();
  double const width = 0.8;
  CellGrid const grid(points, width);
  for (Vec3d const& centre : points) {
    std::vector<int> visits(points.size());
    grid.for_each_near(centre, [&](Index j) { ++visits[j]; });
    for (std::size_t j = 0; j < points.size(); ++j) {
      ASSERT_LE(visits[j], 1);
      ASSERT_TRUE(visits[j] == 1 || norm2(points[j] - centre) > width * width);
    }
  }
}

TEST(KdTree, FindsTheNearestOtherPoint) {
  double const infinity = std::numeric_limits<double>::infinity();
  std::vector<KdTree::Point> points;
  for (Vec3d const& position : uneven_points()) {
    points.push_back({position, static_cast<ParticleId>(points.size())});
  }
  KdTree const tree(points);
  for (auto const& query : points) {
    double expected = infinity;
    for (auto const& other : points) {
      if (other.id != query.id)
        expected = std::min(expected, norm2(other.position - query.position));
    }
    ASSERT_EQ(tree.nearest2(query, infinity), expected);
    ASSERT_EQ(tree.nearest2(query, 0.1), std::min(expected, 0.1));
  }
  EXPECT_EQ(KdTree({}).nearest2(points.front(), infinity), infinity);
}

}  // namespace
}  // namespace doppio
