#include "base/noise.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

namespace doppio {
namespace {

constexpr auto stream = NoiseStream::langevin_force;

TEST(Noise, IsUniformAndUncorrelated) {
  constexpr int count = 200'000;
  Noise const now(7, stream, 11);
  Noise const next(7, stream, 12);
  double mean = 0;
  double variance = 0;
  Vec3d covariances;  // between axes, particles and steps
  for (ParticleId id = 0; id < count; ++id) {
    Vec3d const xi = now.uniform(id);
    ASSERT_LT(std::abs(xi.x), 0.5);
    mean += xi.x / count;
    variance += xi.z * xi.z / count;
    covariances += (xi.x / count) * Vec3d{xi.y, now.uniform(id + 1).x, next.uniform(id).x};
  }
  double const five_errors = 5 / std::sqrt(count);
  EXPECT_NEAR(mean, 0, five_errors / std::sqrt(12));
  EXPECT_NEAR(variance, 1.0 / 12, five_errors / std::sqrt(180));
  for (int k = 0; k < 3; ++k) EXPECT_NEAR(covariances[k], 0, five_errors / 12);
}

TEST(Noise, UsesTheHighBitsOfSeedAndStep) {
  std::set<double> values;
  for (std::uint64_t const seed : {1ULL, 1 + (1ULL << 32U)}) {
    for (std::uint64_t const step : {5ULL, 5 + (1ULL << 32U), 5 + (1ULL << 55U)}) {
      values.insert(Noise(seed, stream, step).uniform(0).x);
    }
  }
  EXPECT_EQ(values.size(), 6);
}

}  // namespace
}  // namespace doppio
