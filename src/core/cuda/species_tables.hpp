#pragma once

#include "cuda/device_arena.hpp"
#include "cuda/kernels/transport.hpp"
#include "cuda/particle_mirror.hpp"
#include "engine/pair_matrix.hpp"
#include "gpu/buffer.hpp"
#include "state/state.hpp"

namespace doppio::cuda {

/// The memory behind a TransportState.
class SpeciesTables {
 public:
  explicit SpeciesTables(gpu::Stream const& stream) : arena_(stream) {}

  /// After an edit to the species, the potentials or the number of particles.
  void lay_out(Transport const& transport, PairMatrix const& matrix, std::size_t particles);
  /// At the start of a call.
  TransportState view(State const& state, ParticleMirror const& particles) const;

 private:
  DeviceArena arena_;
  DeviceSpecies const* species_ = nullptr;
  gpu::Buffer<double> sides_;
  std::size_t stride_ = 0;
};

}  // namespace doppio::cuda
