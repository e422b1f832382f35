#pragma once

#include "base/box.hpp"
#include "cuda/control.hpp"
#include "engine/bonded_entry.hpp"
#include "engine/placement.hpp"
#include "gpu/stream.hpp"
#include "state/column_view.hpp"

namespace doppio::cuda {

/// One kind of bonded term of a rank's particles, with all that its forces need, in device memory.
struct OffloadedTerms {
  Index owned;
  Box box;
  ColumnView<double const> position;  ///< of the owned particles, and then of their partners
  ColumnView<double> force;           ///< on the owned particles; the kernel adds to it
  ParticleId const* id;
  Index const* row_starts;
  BondedEntry const* entries;
  AnyBondedPotential const* potentials;  ///< by slot
  FaultCode* fault;                      ///< the kernel lowers it
};

/// One thread sums each row, in order, so the bits do not depend on the shape.
void launch_offloaded_terms(OffloadedTerms const& terms, PartPlacement const& shape,
                            gpu::Stream const& stream);

}  // namespace doppio::cuda
