#pragma once

#include "cuda/kernels/kernels.hpp"
#include "gpu/buffer.hpp"

#include <cstddef>
#include <vector>

namespace doppio::cuda {

/// Sums over the particles within a step. Each warp leaves its share in a slot, and a second kernel
/// adds those in a fixed order, so that a run repeats bit for bit.
class WarpSums {
 public:
  struct View {
    double* shares;  ///< [slot][warp]
    std::size_t warps;
    double* totals;  ///< by slot
  };

  explicit WarpSums(Launcher const& launcher) : launcher_(launcher) {}

  /// All shares are zero afterwards.
  void reset(int slots, std::size_t most_particles);
  View view() const { return {shares_.data(), warps_, totals_.data()}; }

  /// Leaves the totals of `count` slots on the device, after a kernel for this many particles.
  void add_up(int first, int count, Index particles) const;
  /// The same, and waits for them.
  std::vector<double> fetch(int first, int count, Index particles) const;
  void replace_totals(int first, std::vector<double> const& totals) const;

 private:
  Launcher const& launcher_;
  gpu::Buffer<double> shares_, totals_;
  std::size_t warps_ = 0;
};

}  // namespace doppio::cuda
