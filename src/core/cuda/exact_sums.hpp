#pragma once

#include "gpu/buffer.hpp"
#include "gpu/stream.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace doppio::cuda {

/// Any number of sums over all threads, whose bits do not depend on the order of the threads.
///
/// The addends are offered twice. The first pass finds the largest of each sum. The second adds
/// them as integers, in two limbs that together resolve the largest as well as a double does.
class ExactSums {
 public:
  /// Leaves room for 2^36 addends.
  static constexpr int bits_per_limb = 27;

  enum class Pass : std::uint8_t { find_scale, add };

  /// The types are those that CUDA's atomics take. Limbs are in two's complement.
  struct Limbs {
    unsigned long long high, low;
  };

  struct View {
    Pass pass;
    unsigned copies;              ///< of each sum, so that fewer threads meet at one address
    unsigned long long* largest;  ///< the bits of a magnitude, which sort as it does
    Limbs* limbs;                 ///< [sum][copy]
  };

  /// Calls `offer` for each pass. A sum is not finite if one of its addends is not.
  std::vector<double> compute(std::size_t count, gpu::Stream const& stream,
                              std::function<void(View const&)> const& offer);

 private:
  gpu::Buffer<unsigned long long> largest_;
  gpu::Buffer<Limbs> limbs_;
};

}  // namespace doppio::cuda
