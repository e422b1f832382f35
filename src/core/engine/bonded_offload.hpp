#pragma once

#include "base/fault.hpp"
#include "engine/engine.hpp"
#include "engine/measurement.hpp"
#include "state/state.hpp"

namespace doppio {

/// Works out the forces of some bonded kinds elsewhere, while the host engine does its own work.
/// `partners` are the members that live on other ranks. No method communicates.
class BondedOffload {
 public:
  virtual ~BondedOffload() = default;

  virtual BondedKinds kinds() const = 0;
  virtual std::vector<DevicePart> parts() const = 0;

  /// Called whenever the box, the bonds, their potentials or the order of the particles change.
  virtual void build(State const& state, Particles const& partners) = 0;

  /// Takes the present positions, and returns without waiting for the forces.
  virtual void start(State const& state, Particles const& partners) = 0;
  /// Waits for the forces, and adds them to those of the state.
  virtual void finish(State& state, Particles const& partners, FaultLog& faults) = 0;

  /// Counts a term where its holder is.
  virtual void measure(State const& state, Particles const& partners, Measurement& measurement,
                       FaultLog& faults) = 0;
};

}  // namespace doppio
