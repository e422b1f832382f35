#pragma once

#include "state/particles.hpp"

#include <cstdint>
#include <span>

namespace doppio {

/// It has no early exit, so that the compiler can use vectors.
inline bool are_consecutive(std::span<ParticleId const> ids) {
  std::uint32_t skips = 0;
  for (std::size_t k = 1; k < ids.size(); ++k)
    skips |= static_cast<std::uint32_t>(ids[k]) - static_cast<std::uint32_t>(ids[k - 1]) - 1;
  return skips == 0;
}

/// Calls `visit(k, i)` for each of this rank's particles i that is `ids[k]`. An id that is given
/// twice is visited in the order of `ids`.
template <class Visit>
void for_each_named(std::span<ParticleId const> ids, Particles const& particles, Visit visit) {
  if (8 * ids.size() > particles.size() && are_consecutive(ids)) {
    // In the order of storage a particle misses the cache once, and not once for each component.
    auto const own = particles.read(column::id);
    for (std::size_t i = 0; i < particles.size(); ++i) {
      auto const k = static_cast<std::size_t>(std::int64_t{own(i)} - ids.front());
      if (k < ids.size()) visit(k, static_cast<Index>(i));
    }
    return;
  }
  IdIndex const& index = particles.index();
  for (std::size_t k = 0; k < ids.size(); ++k) {
    if (Index const i = index.find(ids[k]); i != not_found) visit(k, i);
  }
}

}  // namespace doppio
