#pragma once

#include "engine/bonded_offload.hpp"
#include "engine/bonded_terms.hpp"
#include "host/loops.hpp"

#include <memory>

namespace doppio::host {

/// Hands each bonded kind to the loop or the device that it is placed on.
class BondedForces {
 public:
  /// `offload` is null if all kinds are on the host.
  BondedForces(std::unique_ptr<BondLoop> two_body, std::unique_ptr<BondedOffload> offload);

  void build(State const& state, Particles const& partners);
  /// Precedes `add_forces`, at the same positions. What lies between overlaps with the device.
  void start(State const& state, Particles const& partners);
  void add_forces(State& state, Particles const& partners, FaultLog& faults);
  void measure(State const& state, Particles const& partners, Measurement& measurement,
               FaultLog& faults);

  std::vector<DevicePart> device_parts() const {
    return offload_ ? offload_->parts() : std::vector<DevicePart>();
  }

 private:
  std::unique_ptr<BondedOffload> offload_;
  BondedKinds elsewhere_;
  std::unique_ptr<BondLoop> two_body_;
  BondedTerms many_body_;
};

}  // namespace doppio::host
