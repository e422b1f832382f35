#pragma once

#include "cuda/electrostatics/fft.hpp"
#include "cuda/electrostatics/mesh_kernels.hpp"
#include "gpu/buffer.hpp"
#include "state/state.hpp"

#include <memory>

namespace doppio::cuda {

/// The mesh part of P3M on the device. All calls are collective. On several ranks each device has
/// the whole mesh, and the charges on it are summed through the host.
class DeviceMesh {
 public:
  DeviceMesh(State const& state, Communicator ranks, gpu::Context& context,
             Launcher const& launcher, Precision precision)
      : state_(state),
        ranks_(std::move(ranks)),
        context_(context),
        launcher_(launcher),
        precision_(precision),
        sums_(launcher) {}

  /// Takes the memory and the plans, if they have changed. `find_field` and `measure` begin
  /// with it.
  void follow(Ewald const& ewald);
  void find_field(Ewald const& ewald, MeshCharges const& charges, bool wants_sums);
  /// Sets the forces from that field, unless it is to add to them.
  void apply_field(MeshCharges const& charges, bool adds) const {
    launch_interpolation(launcher_, view_, charges, adds);
  }
  /// This rank's share, as are the `sums`.
  CoulombSums measure(Ewald const& ewald, MeshCharges const& charges, Sources sources);
  /// Of the last field that wanted them. Waits for the device.
  CoulombSums sums() const;

  DevicePart part(std::string traffic) const;

 private:
  void allocate(Vec3i const& size, Precision precision);
  void transform(MeshCharges const& charges, Sources sources);
  template <class Real> void sum_over_ranks() const;

  State const& state_;
  Communicator ranks_;
  gpu::Context& context_;
  Launcher const& launcher_;
  Precision precision_;

  MeshView view_{};
  std::unique_ptr<Fft> fft_;
  gpu::Buffer<AxisMode> modes_;
  gpu::Buffer<unsigned long long> counts_;
  gpu::Buffer<std::byte> values_, spectrum_, spectra_, field_;
  WarpSums sums_;
};

/// That of the engine, unless the accuracy is beyond float.
Precision precision_for(Solver const& solver, Precision of_engine);

}  // namespace doppio::cuda
