#pragma once

#include "base/limits.hpp"
#include "base/portable.hpp"
#include "base/vector.hpp"

#include <Random123/philox.h>

#include <cstdint>

namespace doppio {

/// Each use of noise has a stream of its own. The numbers are part of the results: never reuse one.
enum class NoiseStream : std::uint8_t { langevin_force = 1 };

/// Noise as a pure function of seed, stream, step and particle, and so the same on any engine and
/// number of ranks. It is Philox4x32-10 with
///
///     key     = (seed bits 0-31, seed bits 32-63)
///     counter = (id, 0, step bits 0-31, step bits 32-55 | stream << 24)
///
/// The second word of the counter is kept for the other id of a pair.
struct Noise {
  std::uint32_t key[2];   // NOLINT(modernize-use-default-member-init): it comes from arguments
  std::uint32_t when[2];  // NOLINT(modernize-use-default-member-init)

  DOPPIO_PORTABLE Noise(std::uint64_t seed, NoiseStream stream, std::uint64_t step)
      : key{low(seed), low(seed >> 32U)},
        when{low(step), low(step >> 32U) | static_cast<std::uint32_t>(stream) << 24U} {}

  /// Three independent variates, uniform on (-1/2, 1/2) and so of variance 1/12.
  DOPPIO_PORTABLE Vec3d uniform(ParticleId id) const {
    philox4x32_ctr_t const counter{{static_cast<std::uint32_t>(id), 0, when[0], when[1]}};
    auto const words = philox4x32_R(10, counter, philox4x32_key_t{{key[0], key[1]}});
    return {centred(words.v[0]), centred(words.v[1]), centred(words.v[2])};
  }

 private:
  DOPPIO_PORTABLE static std::uint32_t low(std::uint64_t bits) {
    return static_cast<std::uint32_t>(bits);
  }
  DOPPIO_PORTABLE static double centred(std::uint32_t word) { return (word + 0.5) * 0x1p-32 - 0.5; }
};

}  // namespace doppio
