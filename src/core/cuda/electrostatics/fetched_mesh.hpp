#pragma once

#include "cuda/device_state.hpp"
#include "electrostatics/host_mesh.hpp"
#include "gpu/stream.hpp"

#include <vector>

namespace doppio::cuda {

/// The mesh on the host, for a script that has placed it there while the engine is on the device.
/// Each call fetches the charges, and so waits for the device.
class FetchedMesh {
 public:
  FetchedMesh(Communicator const& ranks, gpu::Stream const& stream)
      : stream_(stream), mesh_(ranks, Assignment::scalar()) {}

  CoulombSums set_forces(Ewald const& ewald, DeviceState const& device, int side, bool wants_sums);
  CoulombSums measure(Ewald const& ewald, DeviceState const& device, int side, Sources sources) {
    return mesh_.measure(ewald, fetch(device, side), sources);
  }

 private:
  /// Ghosts get no charge.
  MeshPoints fetch(DeviceState const& device, int side);

  gpu::Stream const& stream_;
  HostMesh mesh_;
  std::vector<double> charges_, forces_;
};

}  // namespace doppio::cuda
