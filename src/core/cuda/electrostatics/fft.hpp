#pragma once

#include "base/vector.hpp"
#include "engine/engine.hpp"
#include "gpu/context.hpp"

#include <optional>

namespace doppio::cuda {

/// cuFFT's transforms of one mesh: a real one forward, and three at once backward. Neither is
/// normalised, and the second spoils its input.
class Fft {
 public:
  Fft(gpu::Context& context, Vec3i const& size, Precision precision);
  Fft(Fft const&) = delete;
  Fft& operator=(Fft const&) = delete;
  ~Fft() { release(); }

  void forward(void* values, void* spectrum) const;
  void backward(void* spectra, void* values) const;

 private:
  void release() noexcept;

  /// Its own, since a script may release that of the context while the plans live.
  gpu::Library library_{gpu::LibraryId::cufft};
  Precision precision_;
  std::optional<int> forward_, backward_;
};

}  // namespace doppio::cuda
