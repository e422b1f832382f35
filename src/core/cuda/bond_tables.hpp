#pragma once

#include "base/fault.hpp"
#include "cuda/device_arena.hpp"
#include "cuda/device_state.hpp"
#include "engine/bonded_rows.hpp"
#include "gpu/buffer.hpp"
#include "state/state.hpp"

#include <optional>

namespace doppio::cuda {

/// The bonded terms of all particles and their potentials, by home. The device also has the kinds
/// that the host evaluates, since their partners must be among its ghosts.
class BondTables {
 public:
  BondTables(BondedKinds placed_on_device, gpu::Stream const& stream)
      : placed_on_device_(placed_on_device), arena_(stream) {}

  /// Does nothing unless the bonds, their potentials or the particles have changed.
  void update(Particles const& known, Tracked<BondTable> const& table, gpu::Stream const& stream);

  Bonds view() const;
  BondedRows const& rows() const { return rows_; }
  /// The kinds that are in use and placed there.
  BondedKinds on_device() const { return in_use(true); }
  BondedKinds on_host() const { return in_use(false); }

  /// The fault that a kernel has reported.
  Fault decode(FaultCode code, Particles const& known, BondTable const& table) const;

 private:
  BondedKinds in_use(bool on_device) const;
  void list_ends(BondTable const& table, gpu::Stream const& stream);

  BondedKinds placed_on_device_, present_;
  std::optional<Revision> current_at_;
  BondedRows rows_;
  gpu::Buffer<Index> row_start_, ends_start_;
  gpu::Buffer<BondedEntry> entries_;
  gpu::Buffer<BondEnd> ends_;
  BondForm form_ = BondForm::springs;
  DeviceArena arena_;
  AnyBondedPotential const* potentials_ = nullptr;
  gpu::Buffer<double> bending_force_;
};

}  // namespace doppio::cuda
