#pragma once

#include "base/limits.hpp"
#include "base/portable.hpp"
#include "base/vector.hpp"

#include <Random123/philox.h>

#include <cmath>
#include <cstdint>
#include <numbers>

namespace doppio {

/// Each use of noise has a stream of its own. The numbers are part of the results: never reuse one.
enum class NoiseStream : std::uint8_t {
  langevin_force = 1,
  langevin_torque = 2,
  brownian_move = 3,
  brownian_velocity = 4,
  brownian_turn = 5,
  brownian_spin = 6,
  npt_first_kick = 7,
  npt_second_kick = 8,
  piston = 9,
  dpd_pair = 10,
  dpd_surface = 11,
  bond_centre = 12,
  bond_distance = 13,
};

/// Noise as a pure function of seed, stream, step and particle, and so the same on any engine and
/// number of ranks. It is Philox4x32-10 with
///
///     key     = (seed bits 0-31, seed bits 32-63)
///     counter = (id, other id of a pair or 0, step bits 0-31, step bits 32-55 | stream << 24)
struct Noise {
  std::uint32_t key[2]{};
  std::uint32_t when[2]{};

  Noise() = default;
  DOPPIO_PORTABLE Noise(std::uint64_t seed, NoiseStream stream, std::uint64_t step)
      : key{low(seed), low(seed >> 32U)},
        when{low(step), low(step >> 32U) | static_cast<std::uint32_t>(stream) << 24U} {}

  /// Three independent variates, uniform on (-1/2, 1/2) and so of variance 1/12.
  DOPPIO_PORTABLE Vec3d uniform(ParticleId id, ParticleId other = 0) const {
    auto const words = draw(id, other);
    return {centred(words.v[0]), centred(words.v[1]), centred(words.v[2])};
  }

  /// Three independent standard normal variates, by Box and Muller. They reach 6.7.
  DOPPIO_PORTABLE Vec3d normal(ParticleId id) const {
    auto const words = draw(id, 0);
    auto const radius = [&](int k) { return std::sqrt(-2 * std::log(0.5 + centred(words.v[k]))); };
    auto const angle = [&](int k) { return 2 * std::numbers::pi * centred(words.v[k]); };
    double const first = radius(0);
    return {first * std::cos(angle(1)), first * std::sin(angle(1)), radius(2) * std::cos(angle(3))};
  }

 private:
  DOPPIO_PORTABLE philox4x32_ctr_t draw(ParticleId id, ParticleId other) const {
    philox4x32_ctr_t const counter{{low(id), low(other), when[0], when[1]}};
    return philox4x32_R(10, counter, philox4x32_key_t{{key[0], key[1]}});
  }
  DOPPIO_PORTABLE static std::uint32_t low(std::uint64_t bits) {
    return static_cast<std::uint32_t>(bits);
  }
  DOPPIO_PORTABLE static double centred(std::uint32_t word) { return (word + 0.5) * 0x1p-32 - 0.5; }
};

}  // namespace doppio
