#pragma once

#include "engine/probe.hpp"

#include <array>
#include <span>
#include <vector>

namespace doppio {

/// Some of this rank's particles.
struct Chosen {
  std::uint64_t serial = 0;  ///< the same for as long as the rows are
  std::vector<Index> rows;
  std::vector<std::int64_t> places;  ///< of each row among those of all ranks, if they are ordered
  std::size_t total = 0;
};

/// Runs the loops of observables where the particles are. Each result is this rank's share.
class Sampler {
 public:
  virtual ~Sampler() = default;

  virtual std::vector<Vec3d> read(Probe const& probe, Chosen const& chosen) = 0;
  virtual std::vector<double> tally(Probe const& probe, Chosen const& chosen) = 0;
  virtual std::vector<double> count_pairs(DistanceBins const& bins, Box const& box,
                                          std::span<NamedPoint const> first,
                                          std::span<NamedPoint const> second) = 0;
  /// Collective, and of all ranks. The sum of d ⊗ F over the friction of DPD, without its noise,
  /// per volume. Row by row.
  virtual std::array<double, 9> friction_stress() = 0;
};

}  // namespace doppio
