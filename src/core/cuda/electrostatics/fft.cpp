#include "cuda/electrostatics/fft.hpp"

#include "gpu/stream.hpp"

#include <cufft.h>

#include <array>

namespace doppio::cuda {

Fft::Fft(gpu::Context& context, Vec3i const& size, Precision precision) : precision_(precision) {
  context.library(gpu::LibraryId::cufft).load();
  library_.load();
  auto const plan = [&](std::optional<cufftHandle>& made, cufftType type, int batch) {
    std::array sizes{size.x, size.y, size.z};
    cufftHandle handle = 0;
    DOPPIO_CALL(library_, cufftPlanMany, &handle, 3, sizes.data(), nullptr, 1, 0, nullptr, 1, 0,
                type, batch);
    made = handle;
    DOPPIO_CALL(library_, cufftSetStream, handle, context.stream().handle());
  };
  try {
    plan(forward_, precision == Precision::mixed ? CUFFT_R2C : CUFFT_D2Z, 1);
    plan(backward_, precision == Precision::mixed ? CUFFT_C2R : CUFFT_Z2D, 3);
  } catch (...) {
    release();
    throw;
  }
}

void Fft::release() noexcept {
  for (auto const& plan : {forward_, backward_}) {
    if (plan) DOPPIO_FUNCTION(library_, cufftDestroy)(*plan);
  }
}

void Fft::forward(void* values, void* spectrum) const {
  cufftHandle const plan = forward_.value_or(0);
  if (precision_ == Precision::mixed) {
    DOPPIO_CALL(library_, cufftExecR2C, plan, static_cast<cufftReal*>(values),
                static_cast<cufftComplex*>(spectrum));
  } else {
    DOPPIO_CALL(library_, cufftExecD2Z, plan, static_cast<cufftDoubleReal*>(values),
                static_cast<cufftDoubleComplex*>(spectrum));
  }
}

void Fft::backward(void* spectra, void* values) const {
  cufftHandle const plan = backward_.value_or(0);
  if (precision_ == Precision::mixed) {
    DOPPIO_CALL(library_, cufftExecC2R, plan, static_cast<cufftComplex*>(spectra),
                static_cast<cufftReal*>(values));
  } else {
    DOPPIO_CALL(library_, cufftExecZ2D, plan, static_cast<cufftDoubleComplex*>(spectra),
                static_cast<cufftDoubleReal*>(values));
  }
}

}  // namespace doppio::cuda
