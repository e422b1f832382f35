#pragma once

#include "host/loops.hpp"

namespace doppio::host {

class ScalarParticleLoop : public ParticleLoop {
 public:
  void kick(Block const& block) const override;
  void drift(Block const& block, FaultLog& faults) const override;
  double descend(Block const& block) const override;
  void add_external_forces(Block const& block) const override;
  void add_thermostat(Block const& block) const override;
  void limit_forces(Block const& block, FaultLog& faults) const override;
};

}  // namespace doppio::host
