#pragma once

#include "sparse/matrix.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace doppio::sparse {

/// A column-major matrix without gaps, in the memory of an Algebra.
struct Dense {
  double* data;
  int rows, columns;

  std::size_t size() const { return static_cast<std::size_t>(rows) * columns; }
  Dense first(int count) const { return {data, rows, count}; }
  Dense after(int count) const { return {data + first(count).size(), rows, columns - count}; }
};

enum class Transpose : std::uint8_t { no, yes };

/// All that the eigensolver needs of the host or of a device, for one sparse matrix A. Where `beta`
/// is zero, the earlier elements of a result do not matter.
class Algebra {
 public:
  virtual ~Algebra() = default;

  /// It lasts as long as the Algebra.
  virtual Dense allocate(int rows, int columns) = 0;
  /// Either side may be in host memory, which is free for other uses on return.
  virtual void copy(double* to, double const* from, std::size_t count) = 0;

  /// y = alpha A x + beta y
  virtual void apply(double alpha, Dense x, double beta, Dense y) = 0;
  /// y += alpha x
  virtual void add(double alpha, Dense x, Dense y) = 0;
  /// c = alpha a b + beta c, or the same with the transpose of a
  virtual void multiply(double alpha, Dense a, Transpose transpose, Dense b, double beta,
                        Dense c) = 0;
  /// Of each column.
  virtual std::vector<double> norms(Dense x) = 0;

  /// Replaces x by the Q of its QR decomposition, which is orthonormal whatever the rank of x.
  virtual void orthonormalise(Dense x) = 0;
  /// Replaces a symmetric matrix by its eigenvectors, and returns the ascending eigenvalues.
  virtual std::vector<double> diagonalise(Dense symmetric) = 0;
};

/// The matrix must outlive it.
std::unique_ptr<Algebra> host_algebra(Matrix const& matrix);

}  // namespace doppio::sparse
