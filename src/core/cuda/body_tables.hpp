#pragma once

#include "cuda/device_arena.hpp"
#include "cuda/kernels/bodies.hpp"
#include "cuda/warp_sums.hpp"
#include "gpu/buffer.hpp"
#include "state/state.hpp"

#include <optional>
#include <vector>

namespace doppio::cuda {

/// The memory behind a BodyState. It holds nothing for a feature that is not in use.
class BodyTables {
 public:
  BodyTables(State const& state, Launcher const& launcher)
      : state_(state),
        stream_(launcher.stream),
        links_(stream_),
        surroundings_(stream_),
        sums_(launcher) {}

  /// After an edit to the particles or the potentials.
  void lay_out(Particles const& known);
  Sites const& sites() const { return sites_; }

  /// At the start of a call. The caller fills in the last three members.
  BodyState prepare(BodyColumns const& columns, PairLookup const& pairs, std::size_t particles);

  WarpSums const& sums() const { return sums_; }
  void clear_courses() { courses_.assign_zeros(courses_.size(), stream_); }

 private:
  void find_sites(Particles const& known);

  State const& state_;
  gpu::Stream const& stream_;

  DeviceArena links_;
  Sites sites_{};
  Index const* excluded_homes_ = nullptr;

  DeviceArena surroundings_;
  Surroundings around_{};
  std::optional<Revision> around_at_;

  gpu::Buffer<int> centre_types_;
  gpu::Buffer<Vec3d> wishes_, courses_;
  WarpSums sums_;
};

}  // namespace doppio::cuda
