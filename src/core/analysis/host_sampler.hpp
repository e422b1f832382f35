#pragma once

#include "engine/sampler.hpp"
#include "parallel/communicator.hpp"
#include "state/state.hpp"

namespace doppio {

class HostSampler final : public Sampler {
 public:
  HostSampler(State const& state, Communicator const& ranks) : state_(state), ranks_(ranks) {}

  std::vector<Vec3d> read(Probe const& probe, Chosen const& chosen) override;
  std::vector<double> tally(Probe const& probe, Chosen const& chosen) override;
  std::vector<double> count_pairs(DistanceBins const& bins, Box const& box,
                                  std::span<NamedPoint const> first,
                                  std::span<NamedPoint const> second) override;
  std::array<double, 9> friction_stress() override;

 private:
  State const& state_;
  Communicator const& ranks_;
};

}  // namespace doppio
