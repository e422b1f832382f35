#pragma once

#include "parallel/communicator.hpp"
#include "state/state.hpp"

#include <functional>

namespace doppio {

/// A neighbour list that is about to be built.
struct PlannedList {
  /// Values for `bytes_per_pair`: in a list of single pairs, and in one of full tiles.
  static constexpr double singly = 12, in_tiles = 0.25;

  Particles const& owned;
  /// Null if there are no ghosts, and the nearest image of each owned particle counts.
  Particles const* halo = nullptr;
  double bytes_per_pair = singly;
  double skin = 0;
  /// Between two types. Zero if the list leaves them out.
  std::function<double(int, int)> cutoff;
};

/// Particles with more than `limits::neighbours` each.
struct Crowd {
  ParticleId first, second;  ///< two of them that are neighbours
  double neighbours, bytes, cutoff, skin;

  /// Throws a `simulation` error if its list passes `limits::bytes_of_crowded_list`.
  void check(std::uint64_t step) const;
};

/// Throws a `simulation` error if the list would be far denser than that of any sound model, and
/// large enough to threaten the memory. It judges by a sample, so its cost is negligible.
/// Collective.
void check_crowding(PlannedList const& list, State const& state, Communicator const& ranks);

}  // namespace doppio
