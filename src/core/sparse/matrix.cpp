#include "sparse/matrix.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

namespace doppio::sparse {
namespace {

/// A stable counting sort of the numbers below `count` by their keys.
struct Buckets {
  std::vector<std::int64_t> starts, members;

  template <class Key>
  Buckets(std::int64_t keys, std::int64_t count, Key key_of) : starts(keys + 1), members(count) {
    for (std::int64_t k = 0; k < count; ++k) ++starts[key_of(k) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<std::int64_t> next = starts;
    for (std::int64_t k = 0; k < count; ++k) members[next[key_of(k)]++] = k;
  }

  std::span<std::int64_t> operator[](std::int64_t key) {
    return std::span(members).subspan(starts[key], starts[key + 1] - starts[key]);
  }
};

template <int side> void append_rows(Matrix& matrix, std::vector<Block<side>> const& blocks) {
  for (int a = 0; a < side; ++a) {
    for (Block<side> const& block : blocks) {
      for (int b = 0; b < side; ++b) {
        matrix.columns.push_back(std::int64_t{side} * block.column + b);
        matrix.values.push_back(block.values[side * a + b]);
      }
    }
    matrix.row_starts.push_back(matrix.entry_count());
  }
}

}  // namespace

template <int side> Matrix Matrix::of(std::int64_t count, std::span<Block<side> const> blocks) {
  for (Block<side> const& block : blocks) {
    if (std::min(block.row, block.column) < 0 || std::max(block.row, block.column) >= count) {
      fail(ErrorKind::invalid_value, "row ", block.row, " and column ", block.column,
           " are outside a matrix of size ", count);
    }
  }
  Buckets by_row(count, std::ssize(blocks), [&](std::int64_t k) { return blocks[k].row; });
  Matrix matrix;
  matrix.columns.reserve(blocks.size() * side * side);
  matrix.values.reserve(blocks.size() * side * side);
  std::vector<Block<side>> sums;
  for (std::int64_t row = 0; row < count; ++row) {
    std::ranges::sort(by_row[row], {},
                      [&](std::int64_t k) { return std::pair(blocks[k].column, k); });
    sums.clear();
    for (std::int64_t const k : by_row[row]) {
      if (sums.empty() || sums.back().column != blocks[k].column) {
        sums.push_back(blocks[k]);
      } else {
        auto& sum = sums.back().values;
        std::ranges::transform(sum, blocks[k].values, sum.begin(), std::plus());
      }
    }
    append_rows(matrix, sums);
  }
  return matrix;
}
template Matrix Matrix::of(std::int64_t, std::span<Block<1> const>);
template Matrix Matrix::of(std::int64_t, std::span<Block<3> const>);

bool Matrix::needs_wide_indices() const {
  // With room for indices that count from 1.
  return std::max(size(), entry_count()) >= std::numeric_limits<std::int32_t>::max();
}

std::vector<std::int64_t> Matrix::rows() const {
  std::vector<std::int64_t> all(values.size());
  for_each([&](std::int64_t row, std::int64_t k) { all[k] = row; });
  return all;
}

double Matrix::norm() const {
  std::vector<double> sums(size() + 1);
  for_each([&](std::int64_t row, std::int64_t k) { sums[row] += std::fabs(values[k]); });
  return std::ranges::max(sums);
}

Matrix Matrix::transposed() const {
  Buckets by_column(size(), entry_count(), [&](std::int64_t k) { return columns[k]; });
  std::vector<std::int64_t> const row_of = rows();
  Matrix result{std::move(by_column.starts), std::move(by_column.members), values};
  for (std::int64_t k = 0; k < entry_count(); ++k) {
    std::int64_t const source = result.columns[k];
    result.columns[k] = row_of[source];
    result.values[k] = values[source];
  }
  return result;
}

Matrix Matrix::part(Triangle triangle) const {
  Matrix result{.row_starts = std::vector<std::int64_t>(row_starts.size())};
  for_each([&](std::int64_t row, std::int64_t k) {
    if (triangle == Triangle::lower ? columns[k] > row : columns[k] < row) return;
    ++result.row_starts[row + 1];
    result.columns.push_back(columns[k]);
    result.values.push_back(values[k]);
  });
  std::partial_sum(result.row_starts.begin(), result.row_starts.end(), result.row_starts.begin());
  return result;
}

void Matrix::scale(std::span<double const> factors) {
  for_each(
      [&](std::int64_t row, std::int64_t k) { values[k] *= factors[row] * factors[columns[k]]; });
}

void Matrix::multiply(double const* x, double* y, std::int64_t width) const {
  if (width == 1) {
    for (std::int64_t row = 0; row < size(); ++row) {
      double sum = 0;
      for (std::int64_t k = row_starts[row]; k < row_starts[row + 1]; ++k)
        sum += values[k] * x[columns[k]];
      y[row] = sum;
    }
    return;
  }
  std::fill_n(y, size() * width, 0.0);
  for_each([&](std::int64_t row, std::int64_t k) {
    double const value = values[k];
    double const* const from = x + columns[k] * width;
    double* const to = y + row * width;
    for (std::int64_t j = 0; j < width; ++j) to[j] += value * from[j];
  });
}

}  // namespace doppio::sparse
