#pragma once

#include "base/fault.hpp"
#include "cuda/bond_tables.hpp"
#include "cuda/kernels/kernels.hpp"
#include "cuda/roster.hpp"
#include "engine/measurement.hpp"
#include "gpu/buffer.hpp"
#include "state/state.hpp"

namespace doppio::cuda {

/// The bonded kinds that a script has placed on the host while the engine is on the device. Each
/// evaluation fetches the positions, and so waits for the device.
class HostTerms {
 public:
  HostTerms(State const& state, Roster const& roster, BondTables const& bonds,
            Launcher const& launcher)
      : state_(state), roster_(roster), bonds_(bonds), launcher_(launcher) {}

  bool any() const { return bonds_.on_host().any(); }
  /// Takes memory for the present particles and bonds.
  void lay_out();

  /// The kernels take these for the external forces, which they include.
  ColumnView<double const> forces() const { return by_home(forces_on_device_); }
  void update_forces(DeviceState const& device, int side, FaultLog& faults);
  void measure(DeviceState const& device, int side, Measurement& measurement, FaultLog& faults);

 private:
  static ColumnView<double> by_home(gpu::Buffer<double> const& buffer) {
    return {buffer.data(), buffer.size() / 3};
  }
  /// Fetches what the loop over the owned particles' terms reads, and returns that loop.
  auto fetch_loop(DeviceState const& device, int side);

  State const& state_;
  Roster const& roster_;
  BondTables const& bonds_;
  Launcher const& launcher_;
  gpu::Buffer<double> positions_{gpu::Memory::pinned}, forces_{gpu::Memory::pinned};
  gpu::Buffer<int> owners_{gpu::Memory::pinned};
  gpu::Buffer<double> forces_on_device_;
};

}  // namespace doppio::cuda
