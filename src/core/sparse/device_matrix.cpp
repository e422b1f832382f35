#include "gpu/buffer.hpp"
#include "gpu/status.hpp"
#include "sparse/device.hpp"

#include <cusparse.h>

#include <algorithm>
#include <list>
#include <optional>

namespace doppio::sparse {
namespace {

constexpr cusparseOperation_t as_it_is = CUSPARSE_OPERATION_NON_TRANSPOSE;

/// Empty for those that only SpMM has.
std::optional<cusparseSpMVAlg_t> for_vectors(Layout const& layout) {
  switch (layout.algorithm) {
    case Algorithm::repeatable:
      return layout.format == Format::csr ? CUSPARSE_SPMV_CSR_ALG2 : CUSPARSE_SPMV_COO_ALG2;
    case Algorithm::alg_default:
      return CUSPARSE_SPMV_ALG_DEFAULT;
    case Algorithm::csr_alg1:
      return CUSPARSE_SPMV_CSR_ALG1;
    case Algorithm::csr_alg2:
      return CUSPARSE_SPMV_CSR_ALG2;
    case Algorithm::coo_alg1:
      return CUSPARSE_SPMV_COO_ALG1;
    case Algorithm::coo_alg2:
      return CUSPARSE_SPMV_COO_ALG2;
    default:
      return std::nullopt;
  }
}

cusparseSpMMAlg_t for_matrices(Layout const& layout) {
  switch (layout.algorithm) {
    case Algorithm::repeatable:
      return layout.format == Format::csr ? CUSPARSE_SPMM_CSR_ALG3 : CUSPARSE_SPMM_COO_ALG2;
    case Algorithm::alg_default:
      break;
    case Algorithm::csr_alg1:
      return CUSPARSE_SPMM_CSR_ALG1;
    case Algorithm::csr_alg2:
      return CUSPARSE_SPMM_CSR_ALG2;
    case Algorithm::csr_alg3:
      return CUSPARSE_SPMM_CSR_ALG3;
    case Algorithm::coo_alg1:
      return CUSPARSE_SPMM_COO_ALG1;
    case Algorithm::coo_alg2:
      return CUSPARSE_SPMM_COO_ALG2;
    case Algorithm::coo_alg3:
      return CUSPARSE_SPMM_COO_ALG3;
    case Algorithm::coo_alg4:
      return CUSPARSE_SPMM_COO_ALG4;
  }
  return CUSPARSE_SPMM_ALG_DEFAULT;
}

/// A descriptor, with the library's function that destroys it.
template <class Descriptor>
using Described = std::unique_ptr<Descriptor, cusparseStatus_t (*)(Descriptor const*)>;

/// y = alpha A x + beta y
struct Product {
  double alpha;
  double* x;  ///< only read
  double beta;
  double* y;
  std::int64_t width;
  cusparseOrder_t order;
};

/// What products with operands of one shape share. cuSPARSE ties its analysis of the matrix to a
/// descriptor and a workspace, so each has its own.
struct Plan {
  std::int64_t width;
  cusparseOrder_t order;
  gpu::Buffer<std::byte> workspace = {};
  Described<cusparseSpMatDescr> matrix{nullptr, nullptr};
  Described<cusparseDnVecDescr> x_vector{nullptr, nullptr}, y_vector{nullptr, nullptr};
  Described<cusparseDnMatDescr> x_matrix{nullptr, nullptr}, y_matrix{nullptr, nullptr};
  bool is_prepared = false;
};

class CusparseMatrix final : public DeviceMatrix {
 public:
  CusparseMatrix(Matrix const& matrix, Layout const& layout, gpu::Context& context)
      : context_(context), layout_(layout), size_(matrix.size()) {
    library_.load();
    if (layout.format == Format::csr) {
      upload_indices(rows_, matrix.row_starts);
    } else {
      upload_indices(rows_, matrix.rows());
    }
    upload_indices(columns_, matrix.columns);
    values_.assign(matrix.values, context.stream());
  }

  void multiply(Operand const& x, double* y) override {
    if (size_ == 0 || x.width == 0) return;
    run({1, packed(x), 0, y, x.width, CUSPARSE_ORDER_ROW});
  }

  void multiply_for_host(double const* x, double* y, std::int64_t width) override {
    gpu::Stream const& stream = context_.stream();
    operand_.assign(std::span(x, size_ * width), stream);
    result_.resize(operand_.size());
    multiply({operand_.data(), width, width, 1}, result_.data());
    stream.copy(y, result_.data(), result_.size() * sizeof(double));
    stream.wait();
  }

  void apply(double alpha, Dense x, double beta, Dense y) override {
    run({alpha, x.data, beta, y.data, x.columns, CUSPARSE_ORDER_COL});
  }

 private:
  void upload_indices(gpu::Buffer<std::byte>& buffer, std::vector<std::int64_t> const& indices) {
    if (layout_.has_wide_indices) {
      buffer.assign(std::as_bytes(std::span(indices)), context_.stream());
    } else {
      std::vector<std::int32_t> const narrow(indices.begin(), indices.end());
      buffer.assign(std::as_bytes(std::span(narrow)), context_.stream());
    }
  }

  /// Row-major, and aligned for the widest loads that a plan may have chosen.
  double* packed(Operand const& x) {
    constexpr std::size_t element = sizeof(double);
    bool const has_whole_rows = x.width == 1 || x.column_stride == 1;
    if (has_whole_rows && x.row_stride == x.width &&
        reinterpret_cast<std::uintptr_t>(x.data) % 16 == 0) {
      return const_cast<double*>(x.data);
    }
    operand_.resize(size_ * x.width);
    std::int64_t const piece = has_whole_rows && x.row_stride >= x.width ? x.width : 1;
    for (std::int64_t first = 0; first < x.width; first += piece) {
      gpu::check(
          cudaMemcpy2DAsync(operand_.data() + first, x.width * element,
                            x.data + first * x.column_stride, x.row_stride * element,
                            piece * element, size_, cudaMemcpyDefault, context_.stream().handle()),
          "packing an operand");
    }
    return operand_.data();
  }

  void run(Product const& product) {
    // Some algorithms scale y by beta, which would keep a NaN.
    if (product.beta == 0)
      context_.stream().zero(product.y, size_ * product.width * sizeof(double));
    if (values_.size() == 0) return;  // the eigensolver never filters with such a matrix
    // The script may have released the library since the last product, and with it the handle.
    auto* const handle = static_cast<cusparseHandle_t>(context_.handle(gpu::LibraryId::cusparse));
    if (auto const algorithm = for_vectors(layout_); algorithm && product.width == 1) {
      times_vector(handle, plan_for(product), product, *algorithm);
    } else {
      times_matrix(handle, plan_for(product), product, for_matrices(layout_));
    }
  }

  Plan& plan_for(Product const& product) {
    constexpr std::size_t most_plans = 4;
    auto const known = std::ranges::find_if(plans_, [&](Plan const& plan) {
      return plan.width == product.width && plan.order == product.order;
    });
    if (known != plans_.end()) return *known;
    if (plans_.size() == most_plans) {
      context_.stream().wait();
      plans_.pop_front();
    }
    return plans_.emplace_back(Plan{product.width, product.order});
  }

  Described<cusparseSpMatDescr> describe_matrix() const {
    cusparseIndexType_t const index =
        layout_.has_wide_indices ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
    auto const count = static_cast<std::int64_t>(values_.size());
    cusparseSpMatDescr_t made = nullptr;
    if (layout_.format == Format::csr) {
      DOPPIO_CALL(library_, cusparseCreateCsr, &made, size_, size_, count, rows_.data(),
                  columns_.data(), values_.data(), index, index, CUSPARSE_INDEX_BASE_ZERO,
                  CUDA_R_64F);
    } else {
      DOPPIO_CALL(library_, cusparseCreateCoo, &made, size_, size_, count, rows_.data(),
                  columns_.data(), values_.data(), index, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
    }
    return {made, DOPPIO_FUNCTION(library_, cusparseDestroySpMat)};
  }

  Described<cusparseDnVecDescr> describe_vector(double* data) const {
    cusparseDnVecDescr_t made = nullptr;
    DOPPIO_CALL(library_, cusparseCreateDnVec, &made, size_, data, CUDA_R_64F);
    return {made, DOPPIO_FUNCTION(library_, cusparseDestroyDnVec)};
  }

  Described<cusparseDnMatDescr> describe_dense(Plan const& plan, double* data) const {
    std::int64_t const leading = plan.order == CUSPARSE_ORDER_ROW ? plan.width : size_;
    cusparseDnMatDescr_t made = nullptr;
    DOPPIO_CALL(library_, cusparseCreateDnMat, &made, size_, plan.width, leading, data, CUDA_R_64F,
                plan.order);
    return {made, DOPPIO_FUNCTION(library_, cusparseDestroyDnMat)};
  }

  void times_vector(cusparseHandle_t handle, Plan& plan, Product const& product,
                    cusparseSpMVAlg_t algorithm) const {
#define DOPPIO_SPMV(function, last)                                                           \
  DOPPIO_CALL(library_, function, handle, as_it_is, &product.alpha, plan.matrix.get(),        \
              plan.x_vector.get(), &product.beta, plan.y_vector.get(), CUDA_R_64F, algorithm, \
              last)
    if (!plan.is_prepared) {
      plan.matrix = describe_matrix();
      plan.x_vector = describe_vector(product.x);
      plan.y_vector = describe_vector(product.y);
      std::size_t bytes = 0;
      DOPPIO_SPMV(cusparseSpMV_bufferSize, &bytes);
      plan.workspace.resize(std::max<std::size_t>(bytes, 1));
      if (layout_.format == Format::csr)
        DOPPIO_SPMV(cusparseSpMV_preprocess, plan.workspace.data());
      plan.is_prepared = true;
    }
    DOPPIO_CALL(library_, cusparseDnVecSetValues, plan.x_vector.get(), product.x);
    DOPPIO_CALL(library_, cusparseDnVecSetValues, plan.y_vector.get(), product.y);
    DOPPIO_SPMV(cusparseSpMV, plan.workspace.data());
#undef DOPPIO_SPMV
  }

  void times_matrix(cusparseHandle_t handle, Plan& plan, Product const& product,
                    cusparseSpMMAlg_t algorithm) const {
#define DOPPIO_SPMM(function, last)                                                              \
  DOPPIO_CALL(library_, function, handle, as_it_is, as_it_is, &product.alpha, plan.matrix.get(), \
              plan.x_matrix.get(), &product.beta, plan.y_matrix.get(), CUDA_R_64F, algorithm,    \
              last)
    if (!plan.is_prepared) {
      plan.matrix = describe_matrix();
      plan.x_matrix = describe_dense(plan, product.x);
      plan.y_matrix = describe_dense(plan, product.y);
      std::size_t bytes = 0;
      DOPPIO_SPMM(cusparseSpMM_bufferSize, &bytes);
      plan.workspace.resize(std::max<std::size_t>(bytes, 1));
      if (layout_.format == Format::csr)
        DOPPIO_SPMM(cusparseSpMM_preprocess, plan.workspace.data());
      plan.is_prepared = true;
    }
    DOPPIO_CALL(library_, cusparseDnMatSetValues, plan.x_matrix.get(), product.x);
    DOPPIO_CALL(library_, cusparseDnMatSetValues, plan.y_matrix.get(), product.y);
    DOPPIO_SPMM(cusparseSpMM, plan.workspace.data());
#undef DOPPIO_SPMM
  }

  gpu::Context& context_;
  /// Not the context's, which a script may release while descriptors exist.
  gpu::Library library_{gpu::LibraryId::cusparse};
  Layout layout_;
  std::int64_t size_;
  gpu::Buffer<std::byte> rows_, columns_;
  gpu::Buffer<double> values_, operand_, result_;
  std::list<Plan> plans_;
};

}  // namespace

std::unique_ptr<DeviceMatrix> upload(Matrix const& matrix, Layout const& layout,
                                     gpu::Context& context) {
  return std::make_unique<CusparseMatrix>(matrix, layout, context);
}

}  // namespace doppio::sparse
