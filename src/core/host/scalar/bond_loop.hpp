#pragma once

#include "host/loops.hpp"

namespace doppio::host {

/// Looks up every partner in every step, and so has nothing to build.
class ScalarBondLoop : public BondLoop {
 public:
  void build(State const& /*state*/, Particles const& /*partners*/) override {}
  void add_forces(State& state, Particles const& partners, FaultLog& faults) override;
  void measure(State const& state, Particles const& partners, Measurement& measurement,
               FaultLog& faults) override;
};

}  // namespace doppio::host
