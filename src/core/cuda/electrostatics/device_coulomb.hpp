#pragma once

#include "cuda/electrostatics/coulomb_kernels.hpp"
#include "cuda/electrostatics/device_mesh.hpp"
#include "cuda/electrostatics/fetched_mesh.hpp"
#include "engine/measurement.hpp"

#include <memory>
#include <optional>

namespace doppio::cuda {

/// The solver and the charged bonds, for the engine on the device. Their kernels precede the step
/// kernel, and leave it one more force to add.
///
/// `side` is that of the step. It counts only if `uses_host`, and the host must then know it.
class DeviceCoulomb {
 public:
  DeviceCoulomb(State const& state, Communicator const& ranks, gpu::Context& context,
                Launcher const& launcher, Precision precision);

  bool any() const { return force_.size() > 0; }
  bool uses_host() const { return has_mesh() && !launcher_.placement.electrostatics.on_device; }
  /// Zero if there are no pairs of charges.
  double cutoff() const { return state_.has_coulomb_forces() ? pair().cutoff : 0; }
  std::optional<DevicePart> part() const;

  /// Takes memory for this many particles.
  void lay_out(std::size_t particles, bool has_bonds);
  /// In the present box.
  Charges view() const;

  // Collective.
  /// Takes the memory of the mesh, so that no step can fail for want of it.
  void prepare();
  void enqueue_forces(DeviceState const& device, Step step, int side);
  /// The diagonal of this rank's share, after the forces of a step with a piston.
  Vec3d virial(DeviceState const& device, Step step);
  /// Of the solver alone.
  void measure(DeviceState const& device, Step step, int side, Measurement& measurement);

 private:
  struct Branch {
    gpu::Stream stream;
    gpu::Event fork, join;
  };

  bool has_pairs() const { return charge_.size() > 0; }
  bool has_mesh() const { return state_.has_coulomb_forces() && state_.solver->has_mesh(); }
  CoulombPair pair() const { return state_.solver->pair(*state_.box); }
  Ewald ewald() const { return {*state_.solver, *state_.box}; }

  void enqueue_near_forces(Launcher const& launcher, DeviceState const& device, Step step);
  void enqueue_mesh_beside_near_forces(Ewald const& present, DeviceState const& device, Step step,
                                       bool wants_sums);
  void enqueue_corrections(Ewald const& present, DeviceState const& device, Step step,
                           bool adds_forces);
  CoulombSums near_sums(DeviceState const& device, Step step);
  /// After the corrections.
  CoulombSums closed_terms() const;

  State const& state_;
  Communicator ranks_;
  Launcher const& launcher_;
  Precision precision_;
  /// Only with a mesh: all streams of a process share the few queues of the device.
  std::unique_ptr<Branch> branch_;
  DeviceMesh mesh_;
  FetchedMesh fetched_mesh_;
  CoulombSums of_fetched_mesh_;

  bool has_bonds_ = false;
  gpu::Buffer<double> charge_, force_;
  gpu::Buffer<float> charge_in_float_;
  gpu::Buffer<Slab> slabs_;
  WarpSums sums_, sources_;
  gpu::Buffer<SlabMode> modes_;
  Corrections corrections_{};

  CoulombPair fitted_;
  CoulombForce<float> in_float_{};
  CoulombForce<double> in_double_{};
};

}  // namespace doppio::cuda
