#pragma once

#include "base/fault.hpp"
#include "cuda/device_state.hpp"
#include "gpu/buffer.hpp"
#include "state/state.hpp"

#include <optional>

namespace doppio::cuda {

/// The bonds and their potentials on the device.
class BondTables {
 public:
  /// Does nothing unless the bonds, their potentials or the particles have changed.
  void update(State const& state, gpu::Stream const& stream);

  Bonds view() const { return {row_start_.data(), ends_.data(), potentials_.data()}; }

  /// Of the bonds that lack a potential or a partner. The device never sees those, but every
  /// evaluation has their fault.
  std::optional<Fault> const& standing_fault() const { return standing_faults_.lowest(); }

 private:
  std::optional<Revision> current_at_;
  FaultLog standing_faults_;
  gpu::Buffer<Index> row_start_;
  gpu::Buffer<BondEnd> ends_;
  gpu::Buffer<AnyBondPotential> potentials_;
};

/// The fault that a kernel has reported.
Fault decode(FaultCode code, State const& state);

}  // namespace doppio::cuda
