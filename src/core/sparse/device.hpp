#pragma once

// This header needs none of CUDA's. All that it declares needs the context's device to be current,
// also to be destroyed, and is ordered on the context's stream.

#include "gpu/context.hpp"
#include "sparse/algebra.hpp"
#include "sparse/layout.hpp"
#include "sparse/matrix.hpp"

#include <cstdint>
#include <memory>

namespace doppio::sparse {

/// A dense matrix with as many rows as the sparse one. The strides count elements.
struct Operand {
  double const* data;
  std::int64_t width, row_stride, column_stride;
};

/// The copy of a Matrix on a device.
class DeviceMatrix {
 public:
  virtual ~DeviceMatrix() = default;

  /// y = A x, between device memory, without waiting. The result is row-major.
  virtual void multiply(Operand const& x, double* y) = 0;
  /// The same between row-major host memory.
  virtual void multiply_for_host(double const* x, double* y, std::int64_t width) = 0;
  /// As in Algebra.
  virtual void apply(double alpha, Dense x, double beta, Dense y) = 0;
};

std::unique_ptr<DeviceMatrix> upload(Matrix const& matrix, Layout const& layout,
                                     gpu::Context& context);

/// Over cuBLAS and cuSOLVER, with the context's handles. The matrix must outlive it.
std::unique_ptr<Algebra> device_algebra(DeviceMatrix& matrix, gpu::Context& context);

}  // namespace doppio::sparse
