#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace doppio::sparse {

/// A square of entries, row by row. Its place counts such squares.
template <int side> struct Block {
  std::int32_t row, column;
  std::array<double, side * side> values;
};
using Entry = Block<1>;

enum class Triangle : std::uint8_t { lower, upper };

/// A square matrix in compressed rows. The columns of each row ascend, and none is there twice.
struct Matrix {
  std::vector<std::int64_t> row_starts{0};
  std::vector<std::int64_t> columns;
  std::vector<double> values;

  /// Of `count` times `count` blocks, in any order. Those in one place add up, in the given order.
  template <int side> static Matrix of(std::int64_t count, std::span<Block<side> const> blocks);

  std::int64_t size() const { return std::ssize(row_starts) - 1; }
  std::int64_t entry_count() const { return std::ssize(values); }
  bool needs_wide_indices() const;
  /// The row of each entry.
  std::vector<std::int64_t> rows() const;
  /// The largest sum of the magnitudes in a row, which no eigenvalue exceeds in magnitude.
  double norm() const;

  Matrix transposed() const;
  /// With the diagonal.
  Matrix part(Triangle triangle) const;
  /// Multiplies each row and each column by its factor.
  void scale(std::span<double const> factors);

  /// y = A x, where both are row-major with `width` columns.
  void multiply(double const* x, double* y, std::int64_t width) const;

  /// Calls `visit(row, k)` for each index k into the columns and values, in order.
  template <class Visit> void for_each(Visit visit) const {
    for (std::int64_t row = 0; row < size(); ++row) {
      for (std::int64_t k = row_starts[row]; k < row_starts[row + 1]; ++k) visit(row, k);
    }
  }
};

}  // namespace doppio::sparse
