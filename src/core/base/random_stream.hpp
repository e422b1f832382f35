#pragma once

#include "base/noise.hpp"

#include <algorithm>
#include <cstddef>

namespace doppio {

/// Random numbers one after another, for work that has no steps and particles to count them by. A
/// seed and a count are all its state.
struct RandomStream {
  std::uint64_t seed = 0, draws = 0;

  /// In [0, 1).
  double uniform() {
    auto const low = [](std::uint64_t bits) { return static_cast<std::uint32_t>(bits); };
    // No NoiseStream has the number 0, so a thermostat with the same seed draws other numbers.
    philox4x32_ctr_t const counter{{low(draws), low(draws >> 32U), 0, 0}};
    ++draws;
    auto const words = philox4x32_R(10, counter, philox4x32_key_t{{low(seed), low(seed >> 32U)}});
    return 0x1p-53 * static_cast<double>(std::uint64_t{words.v[0]} << 21U | words.v[1] >> 11U);
  }

  std::size_t below(std::size_t count) {
    return std::min(static_cast<std::size_t>(uniform() * static_cast<double>(count)), count - 1);
  }

  double angle() { return 2 * std::numbers::pi * uniform(); }

  double normal() {
    double const radius = std::sqrt(-2 * std::log1p(-uniform()));
    return radius * std::cos(angle());
  }

  /// Braces fix the order of the draws.
  Vec3d in_unit_cube() { return {uniform(), uniform(), uniform()}; }
  Vec3d normal_vector() { return {normal(), normal(), normal()}; }

  Vec3d direction() {
    double const z = 2 * uniform() - 1;
    double const phi = angle();
    double const radius = std::sqrt(1 - z * z);
    return {radius * std::cos(phi), radius * std::sin(phi), z};
  }
};

}  // namespace doppio
