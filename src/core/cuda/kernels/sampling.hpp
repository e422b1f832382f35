#pragma once

#include "cuda/kernels/kernels.hpp"
#include "engine/probe.hpp"
#include "neighbors/cell_geometry.hpp"

namespace doppio::cuda {

/// Some particles, in the columns by home.
struct SampledBodies {
  BodyColumns columns;
  ColumnView<double const> position, velocity;
  Index const* rows;
  Index first_home, count;
};

void launch_read(Launcher const& launcher, Probe const& probe, SampledBodies const& bodies,
                 Vec3d* values);
void launch_tally(Launcher const& launcher, Probe const& probe, SampledBodies const& bodies,
                  ExactSums::View const& sums);

/// A histogram over the pairs of two lists of points. The second is linked into hashed cells.
struct PairCount {
  DistanceBins bins;
  CellGeometry cells;
  NamedPoint const *first, *second;
  Index first_size, second_size;
  Index* heads;  ///< zero at the start; then a point plus one
  std::size_t mask;
  Index* next;
  CellGeometry::Key* keys;
  unsigned long long* counts;  ///< [copy][bin]
  unsigned copies;
};

void launch_pair_count(Launcher const& launcher, PairCount const& job);

}  // namespace doppio::cuda
