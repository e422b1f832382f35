#pragma once

#include "analysis/host_sampler.hpp"
#include "analysis/selection.hpp"
#include "engine/measurement.hpp"

#include <functional>

namespace doppio {

/// Of the translation of all but the virtual sites.
struct KineticSums {
  std::array<double, 9> whole, peculiar;  ///< the sums of m v v, with and without the flow
  double free_axes;
  int drifting_axes;  ///< along which any particle is free
};

/// What observables are made of, at one moment. All is collective, and runs where the particles
/// are.
class Survey {
 public:
  /// Without a `device` it works on the host.
  Survey(State const& state, Communicator const& ranks, Selector& selector, Sampler* device,
         std::function<Measurement(Quantity)> measure)
      : state(state),
        ranks(ranks),
        selector_(selector),
        host_(state, ranks),
        device_(device),
        measure_(std::move(measure)) {}

  std::size_t count(Selection const& selection) { return choose(selection, false)->total; }
  /// In the order of the selection, and only on the root.
  std::vector<Vec3d> rows(Selection const& selection, Reading reading);
  std::vector<ParticleId> ids(Selection const& selection);
  /// This rank's.
  std::vector<NamedPoint> points(Selection const& selection);
  std::vector<double> sums(Selection const& selection, Probe probe);
  /// Of ordered pairs of different particles.
  struct PairCounts {
    std::vector<double> by_bin;
    double in_all;
  };
  /// Without a second selection, the pairs are those within the first.
  PairCounts pair_counts(DistanceBins bins, Selection const& first, Selection const* second);
  std::array<double, 9> friction_stress() { return sampler().friction_stress(); }

  /// The flow is the linear profile of the shear, if there is any, and the drift that is left.
  KineticSums motion();
  Measurement measure(Quantity quantity, bool removes_flow);
  /// kT, from the translation.
  double temperature(bool removes_flow);

  State const& state;
  Communicator const& ranks;

 private:
  Sampler& sampler() { return device_ != nullptr ? *device_ : host_; }
  std::shared_ptr<Chosen const> choose(Selection const& selection, bool needs_order) {
    return selector_.resolve(selection, needs_order, state.particles, ranks);
  }
  std::vector<Vec3d> read(Chosen const& chosen, Reading reading);
  template <class T> std::vector<T> in_order(std::vector<T> own, Chosen const& chosen) const;

  Selector& selector_;
  HostSampler host_;
  Sampler* device_;
  std::function<Measurement(Quantity)> measure_;
};

}  // namespace doppio
