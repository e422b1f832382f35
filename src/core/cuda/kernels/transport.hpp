#pragma once

// The kernels of the stage `transport`. They have a row of blocks for each species.

#include "cuda/kernels/bodies.hpp"
#include "physics/flux.hpp"

namespace doppio::cuda {

struct DeviceSpecies {
  SpeciesRule rule;
  Flux const* fluxes;  ///< with classes in the place of types
  int flux_count;
};

struct TransportState {
  DeviceSpecies const* species;
  int count;
  double* by_home[limits::species];
  /// Sorted, a component for each species. A substep reads the first and writes the second.
  ColumnView<double> present, next;
  double substep;  ///< its length
};

/// Fills `present` for the owned particles.
void launch_load_species(Launcher const& launcher, DeviceState const& state,
                         BodyState const& bodies, TransportState const& transport);
void launch_substep(Launcher const& launcher, DeviceState const& state, BodyState const& bodies,
                    TransportState const& transport);
/// Keeps `present`, unless a concentration has become impossible here or `elsewhere`.
void launch_store_species(Launcher const& launcher, DeviceState const& state,
                          BodyState const& bodies, TransportState const& transport, bool elsewhere);

}  // namespace doppio::cuda
