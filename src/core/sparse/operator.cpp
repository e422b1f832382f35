#include "sparse/operator.hpp"

#include "base/error.hpp"

#include <utility>

namespace doppio::sparse {

Operator::Operator(std::shared_ptr<Matrix const> matrix, Layout const& layout,
                   std::shared_ptr<gpu::Context> context)
    : matrix_(std::move(matrix)), layout_(layout), context_(std::move(context)) {
  if (matrix_->needs_wide_indices()) layout_.has_wide_indices = true;
  if (context_) context_->attach(*this);
}

Operator::~Operator() {
  if (context_) context_->detach(*this);
}

void Operator::set_layout(Layout const& layout) {
  if (layout == layout_) return;
  if (!layout.has_wide_indices && matrix_->needs_wide_indices()) {
    fail(ErrorKind::invalid_value, "this operator is too large for indices of 32 bits");
  }
  layout_ = layout;
  if (!context_) return;
  auto const scope = context_->enter();
  copy_.reset();
}

DeviceMatrix& Operator::copy() {
  context_->require_open();
  if (!copy_) copy_ = upload(*matrix_, layout_, *context_);
  return *copy_;
}

void Operator::multiply(double const* x, double* y, std::int64_t width) {
  if (!context_) {
    matrix_->multiply(x, y, width);
    return;
  }
  auto const scope = context_->enter();
  copy().multiply_for_host(x, y, width);
}

void Operator::multiply_on_device(Operand const& x, double* y) {
  if (!context_) fail(ErrorKind::invalid_state, "this operator is on the host");
  auto const scope = context_->enter();
  copy().multiply(x, y);
}

Eigenpairs Operator::lowest_eigenpairs(EigenRequest const& request) {
  if (!context_) return sparse::lowest_eigenpairs(*matrix_, *host_algebra(*matrix_), request);
  auto const scope = context_->enter();
  return sparse::lowest_eigenpairs(*matrix_, *device_algebra(copy(), *context_), request);
}

}  // namespace doppio::sparse
