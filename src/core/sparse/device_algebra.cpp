#include "base/error.hpp"
#include "gpu/buffer.hpp"
#include "sparse/device.hpp"

#include <cublas_v2.h>
#include <cusolverDn.h>

#include <algorithm>
#include <deque>

namespace doppio::sparse {
namespace {

class DeviceAlgebra final : public Algebra {
 public:
  DeviceAlgebra(DeviceMatrix& matrix, gpu::Context& context)
      : matrix_(matrix),
        stream_(context.stream()),
        cublas_(context.library(gpu::LibraryId::cublas)),
        cusolver_(context.library(gpu::LibraryId::cusolver)),
        blas_(static_cast<cublasHandle_t>(context.handle(gpu::LibraryId::cublas))),
        solver_(static_cast<cusolverDnHandle_t>(context.handle(gpu::LibraryId::cusolver))),
        set_pointer_mode_(DOPPIO_FUNCTION(cublas_, cublasSetPointerMode)) {
    info_.resize(1);
    // The owner of a lent handle may keep scalars on the device, and gets that mode back.
    DOPPIO_CALL(cublas_, cublasGetPointerMode, blas_, &earlier_mode_);
    DOPPIO_CALL(cublas_, cublasSetPointerMode, blas_, CUBLAS_POINTER_MODE_HOST);
  }
  DeviceAlgebra(DeviceAlgebra const&) = delete;
  DeviceAlgebra& operator=(DeviceAlgebra const&) = delete;
  ~DeviceAlgebra() override { set_pointer_mode_(blas_, earlier_mode_); }

  Dense allocate(int rows, int columns) override {
    gpu::Buffer<double>& buffer = memory_.emplace_back();
    buffer.resize(static_cast<std::size_t>(rows) * columns);
    return {buffer.data(), rows, columns};
  }

  void copy(double* to, double const* from, std::size_t count) override {
    stream_.copy(to, from, count * sizeof(double));
    stream_.wait();
  }

  void apply(double alpha, Dense x, double beta, Dense y) override {
    matrix_.apply(alpha, x, beta, y);
  }

  void add(double alpha, Dense x, Dense y) override {
    DOPPIO_CALL(cublas_, cublasDaxpy, blas_, static_cast<int>(x.size()), &alpha, x.data, 1, y.data,
                1);
  }

  void multiply(double alpha, Dense a, Transpose transpose, Dense b, double beta,
                Dense c) override {
    DOPPIO_CALL(cublas_, cublasDgemm, blas_,
                transpose == Transpose::yes ? CUBLAS_OP_T : CUBLAS_OP_N, CUBLAS_OP_N, c.rows,
                c.columns, b.rows, &alpha, a.data, a.rows, b.data, b.rows, &beta, c.data, c.rows);
  }

  std::vector<double> norms(Dense x) override {
    std::vector<double> all(x.columns);
    for (int j = 0; j < x.columns; ++j)
      DOPPIO_CALL(cublas_, cublasDnrm2, blas_, x.rows, x.after(j).data, 1, &all[j]);
    return all;
  }

  void orthonormalise(Dense x) override {
    scalars_.resize(x.columns);
    int to_factor = 0;
    int to_expand = 0;
    DOPPIO_CALL(cusolver_, cusolverDnDgeqrf_bufferSize, solver_, x.rows, x.columns, x.data, x.rows,
                &to_factor);
    DOPPIO_CALL(cusolver_, cusolverDnDorgqr_bufferSize, solver_, x.rows, x.columns, x.columns,
                x.data, x.rows, scalars_.data(), &to_expand);
    int const length = reserve(std::max(to_factor, to_expand));
    DOPPIO_CALL(cusolver_, cusolverDnDgeqrf, solver_, x.rows, x.columns, x.data, x.rows,
                scalars_.data(), workspace_.data(), length, info_.data());
    check_info("cusolverDnDgeqrf");
    DOPPIO_CALL(cusolver_, cusolverDnDorgqr, solver_, x.rows, x.columns, x.columns, x.data, x.rows,
                scalars_.data(), workspace_.data(), length, info_.data());
    check_info("cusolverDnDorgqr");
  }

  std::vector<double> diagonalise(Dense symmetric) override {
    int const size = symmetric.rows;
    scalars_.resize(size);
    int needed = 0;
    DOPPIO_CALL(cusolver_, cusolverDnDsyevd_bufferSize, solver_, CUSOLVER_EIG_MODE_VECTOR,
                CUBLAS_FILL_MODE_LOWER, size, symmetric.data, size, scalars_.data(), &needed);
    int const length = reserve(needed);
    DOPPIO_CALL(cusolver_, cusolverDnDsyevd, solver_, CUSOLVER_EIG_MODE_VECTOR,
                CUBLAS_FILL_MODE_LOWER, size, symmetric.data, size, scalars_.data(),
                workspace_.data(), length, info_.data());
    check_info("cusolverDnDsyevd");
    std::vector<double> values(size);
    copy(values.data(), scalars_.data(), values.size());
    return values;
  }

 private:
  /// Precedes a call of cuSOLVER. Returns the length of the workspace.
  int reserve(int needed) {
    int const length = std::max(needed, 1);
    workspace_.resize(length);
    stream_.zero(info_.data(), sizeof(int));
    return length;
  }

  void check_info(char const* call) const {
    int info = 0;
    stream_.copy(&info, info_.data(), sizeof info);
    stream_.wait();
    if (info == 0) return;
    throw Error(ErrorKind::gpu, concat("CUDA error: ", call, " has ended with info = ", info),
                FailedCall{"cusolver", call, info});
  }

  DeviceMatrix& matrix_;
  gpu::Stream const& stream_;
  gpu::Library const &cublas_, &cusolver_;
  cublasHandle_t blas_;
  cusolverDnHandle_t solver_;
  decltype(&cublasSetPointerMode) set_pointer_mode_;
  cublasPointerMode_t earlier_mode_ = CUBLAS_POINTER_MODE_HOST;
  std::deque<gpu::Buffer<double>> memory_;
  gpu::Buffer<double> scalars_, workspace_;
  gpu::Buffer<int> info_;
};

}  // namespace

std::unique_ptr<Algebra> device_algebra(DeviceMatrix& matrix, gpu::Context& context) {
  return std::make_unique<DeviceAlgebra>(matrix, context);
}

}  // namespace doppio::sparse
