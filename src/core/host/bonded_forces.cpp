#include "host/bonded_forces.hpp"

#include <utility>

namespace doppio::host {

BondedForces::BondedForces(std::unique_ptr<BondLoop> two_body,
                           std::unique_ptr<BondedOffload> offload)
    : offload_(std::move(offload)),
      elsewhere_(offload_ ? offload_->kinds() : BondedKinds()),
      two_body_(std::move(two_body)),
      many_body_({.angles = !elsewhere_.angles, .dihedrals = !elsewhere_.dihedrals}) {}

void BondedForces::build(State const& state, Particles const& partners) {
  if (!elsewhere_.bonds) two_body_->build(state, partners);
  many_body_.build(state, partners);
  if (offload_) offload_->build(state, partners);
}

void BondedForces::start(State const& state, Particles const& partners) {
  if (offload_) offload_->start(state, partners);
}

void BondedForces::add_forces(State& state, Particles const& partners, FaultLog& faults) {
  if (!elsewhere_.bonds) two_body_->add_forces(state, partners, faults);
  many_body_.add_forces(state, partners, faults);
  if (offload_) offload_->finish(state, partners, faults);
}

void BondedForces::measure(State const& state, Particles const& partners, Measurement& measurement,
                           FaultLog& faults) {
  if (!elsewhere_.bonds) two_body_->measure(state, partners, measurement, faults);
  many_body_.measure(state, partners, measurement, faults);
  if (offload_) offload_->measure(state, partners, measurement, faults);
}

}  // namespace doppio::host
