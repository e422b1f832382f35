#include "base/box.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace doppio {
namespace {

TEST(Box, FoldsOneUlpToEitherSideOfEveryFace) {
  for (double const edge : {0.1, 1.0, 7.3, 50.0}) {
    Box const box{{edge, edge, edge}};
    for (int turns = -1000; turns <= 1000; ++turns) {
      double const face = turns * edge;
      for (double const x : {std::nextafter(face, -1e9), face, std::nextafter(face, 1e9)}) {
        auto const folded = box.fold(x, 0);
        ASSERT_GE(folded.inside, 0);
        ASSERT_LT(folded.inside, edge);
        ASSERT_NEAR(box.unfold(folded.inside, folded.turns, 0), x, 1e-15 * (std::abs(x) + edge));
      }
    }
  }
}

TEST(Box, LeavesOpenAxesAlone) {
  Box const box{{2, 2, 2}, {true, false, true}};
  EXPECT_EQ(box.fold(-7.5, 1).inside, -7.5);
  EXPECT_EQ(box.fold(-7.5, 1).turns, 0);
  EXPECT_EQ(box.minimum_image({7.5, 7.5, -7.5}), (Vec3d{-0.5, 7.5, 0.5}));
}

TEST(Box, MinimumImageIsTheShortestOfAllImages) {
  std::mt19937 generator(1);
  std::uniform_real_distribution<double> uniform(-20, 20);
  Box const box{{3, 5, 7}};
  for (int trial = 0; trial < 1000; ++trial) {
    Vec3d const separation{uniform(generator), uniform(generator), uniform(generator)};
    for (int axis = 0; axis < 3; ++axis) {
      double shortest = separation[axis];
      for (int turns = -7; turns <= 7; ++turns) {
        double const image = separation[axis] + turns * box.edges[axis];
        if (std::abs(image) < std::abs(shortest)) shortest = image;
      }
      ASSERT_NEAR(box.minimum_image(separation)[axis], shortest, 1e-14);
    }
  }
}

}  // namespace
}  // namespace doppio
