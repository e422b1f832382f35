#pragma once

#include "gpu/context.hpp"
#include "sparse/device.hpp"
#include "sparse/eigensolver.hpp"

#include <memory>

namespace doppio::sparse {

/// A Matrix of one rank, and the place where it multiplies: the device of a Context, or without one
/// the host. It never communicates.
///
/// The host always keeps the entries. The device's copy is made for the first product, and again
/// after the Context has changed under it.
class Operator final : private gpu::Tenant {
 public:
  /// The Context must hold its device. The indices are wide if the matrix needs that.
  Operator(std::shared_ptr<Matrix const> matrix, Layout const& layout,
           std::shared_ptr<gpu::Context> context);
  Operator(Operator const&) = delete;
  Operator& operator=(Operator const&) = delete;
  ~Operator() override;

  std::shared_ptr<Matrix const> const& matrix() const { return matrix_; }
  Layout const& layout() const { return layout_; }
  void set_layout(Layout const& layout);

  // These throw once the Context is closed.
  /// y = A x, between row-major host memory.
  void multiply(double const* x, double* y, std::int64_t width);
  /// The same between device memory, ordered on the Context's stream. It does not wait.
  void multiply_on_device(Operand const& x, double* y);
  /// The matrix must be symmetric.
  Eigenpairs lowest_eigenpairs(EigenRequest const& request);

 private:
  void fetch_from_device() override {}
  void leave_device() noexcept override { copy_.reset(); }
  /// With the device current.
  DeviceMatrix& copy();

  std::shared_ptr<Matrix const> matrix_;
  Layout layout_;
  std::shared_ptr<gpu::Context> context_;
  std::unique_ptr<DeviceMatrix> copy_;
};

}  // namespace doppio::sparse
