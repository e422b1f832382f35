#pragma once

#include "cuda/kernels/sampling.hpp"
#include "engine/sampler.hpp"
#include "gpu/buffer.hpp"

#include <functional>
#include <map>

namespace doppio::cuda {

/// Only the results cross the bus, and for pairs the positions of those that take part.
class DeviceSampler final : public Sampler {
 public:
  DeviceSampler(Launcher const& launcher, std::function<std::array<double, 9>()> friction_stress)
      : launcher_(launcher), friction_stress_(std::move(friction_stress)) {}

  /// `bodies` has the present values of this rank's homes, and no rows yet.
  void aim_at(SampledBodies const& bodies) { bodies_ = bodies; }

  std::vector<Vec3d> read(Probe const& probe, Chosen const& chosen) override;
  std::vector<double> tally(Probe const& probe, Chosen const& chosen) override;
  std::vector<double> count_pairs(DistanceBins const& bins, Box const& box,
                                  std::span<NamedPoint const> first,
                                  std::span<NamedPoint const> second) override;
  std::array<double, 9> friction_stress() override { return friction_stress_(); }

 private:
  SampledBodies bodies_of(Chosen const& chosen);

  Launcher const& launcher_;
  std::function<std::array<double, 9>()> friction_stress_;
  SampledBodies bodies_{};
  std::map<std::uint64_t, gpu::Buffer<Index>> rows_;  ///< by serial
  gpu::Buffer<Vec3d> values_;
  ExactSums sums_;

  gpu::Buffer<NamedPoint> first_, second_;
  gpu::Buffer<Index> heads_, next_;
  gpu::Buffer<CellGeometry::Key> keys_;
  gpu::Buffer<unsigned long long> counts_;
};

}  // namespace doppio::cuda
