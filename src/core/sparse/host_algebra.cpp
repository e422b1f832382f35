// For C programs, which have no SciPy, and for where SciPy gives up. It is plain, so that the
// library needs no LAPACK.

#include "sparse/algebra.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <numeric>
#include <span>

namespace doppio::sparse {
namespace {

using Column = std::span<double>;

Column column_of(Dense const& matrix, int index) {
  return {matrix.after(index).data, static_cast<std::size_t>(matrix.rows)};
}

double dot(Column a, Column b) { return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0); }

void add_to(Column y, double alpha, Column x) {
  for (std::size_t i = 0; i < y.size(); ++i) y[i] += alpha * x[i];
}

void scale(Column y, double factor) {
  for (double& element : y) element = factor == 0 ? 0 : factor * element;
}

/// In the plane whose normal is a unit vector, or zero for no reflection.
void reflect(Column x, Column normal) { add_to(x, -2 * dot(normal, x), normal); }

void rotate(double& a, double& b, double cosine, double sine) {
  double const turned = cosine * a - sine * b;
  b = sine * a + cosine * b;
  a = turned;
}

/// One sweep of Jacobi's method. Returns whether any element was large enough to be removed.
bool sweep(Dense const& matrix, Dense const& vectors, double negligible) {
  bool has_rotated = false;
  for (int p = 0; p < matrix.rows; ++p) {
    for (int q = p + 1; q < matrix.rows; ++q) {
      Column const left = column_of(matrix, p);
      Column const right = column_of(matrix, q);
      if (!(std::fabs(left[q]) > negligible)) continue;
      has_rotated = true;
      double const ratio = (right[q] - left[p]) / (2 * left[q]);
      double const tangent = std::copysign(1.0, ratio) / (std::fabs(ratio) + std::hypot(ratio, 1));
      double const cosine = 1 / std::hypot(tangent, 1);
      double const sine = tangent * cosine;
      for (int i = 0; i < matrix.rows; ++i) {
        rotate(left[i], right[i], cosine, sine);
        rotate(column_of(vectors, p)[i], column_of(vectors, q)[i], cosine, sine);
      }
      for (int i = 0; i < matrix.rows; ++i)
        rotate(column_of(matrix, i)[p], column_of(matrix, i)[q], cosine, sine);
      left[q] = right[p] = 0;
    }
  }
  return has_rotated;
}

class HostAlgebra final : public Algebra {
 public:
  explicit HostAlgebra(Matrix const& matrix) : matrix_(matrix) {}

  Dense allocate(int rows, int columns) override {
    return {memory_.emplace_back(static_cast<std::size_t>(rows) * columns).data(), rows, columns};
  }
  void copy(double* to, double const* from, std::size_t count) override {
    std::copy_n(from, count, to);
  }

  void apply(double alpha, Dense x, double beta, Dense y) override {
    std::vector<double> product(y.rows);
    for (int j = 0; j < x.columns; ++j) {
      matrix_.multiply(column_of(x, j).data(), product.data(), 1);
      scale(column_of(y, j), beta);
      add_to(column_of(y, j), alpha, product);
    }
  }

  void add(double alpha, Dense x, Dense y) override {
    add_to({y.data, y.size()}, alpha, {x.data, x.size()});
  }

  void multiply(double alpha, Dense a, Transpose transpose, Dense b, double beta,
                Dense c) override {
    scale({c.data, c.size()}, beta);
    for (int j = 0; j < c.columns; ++j) {
      for (int k = 0; k < a.columns; ++k) {
        if (transpose == Transpose::yes) {
          column_of(c, j)[k] += alpha * dot(column_of(a, k), column_of(b, j));
        } else {
          add_to(column_of(c, j), alpha * column_of(b, j)[k], column_of(a, k));
        }
      }
    }
  }

  std::vector<double> norms(Dense x) override {
    std::vector<double> all(x.columns);
    for (int j = 0; j < x.columns; ++j) all[j] = std::sqrt(dot(column_of(x, j), column_of(x, j)));
    return all;
  }

  /// By Householder's reflections.
  void orthonormalise(Dense x) override {
    std::vector<double> storage(x.data, x.data + x.size());
    Dense const normals{storage.data(), x.rows, x.columns};
    for (int j = 0; j < x.columns; ++j) {
      Column const normal = column_of(normals, j).subspan(j);
      normal[0] += std::copysign(std::sqrt(dot(normal, normal)), normal[0]);
      double const length = std::sqrt(dot(normal, normal));
      scale(normal, length > 0 ? 1 / length : 0);
      for (int k = j + 1; k < x.columns; ++k) reflect(column_of(normals, k).subspan(j), normal);
    }
    std::fill_n(x.data, x.size(), 0.0);
    for (int k = 0; k < x.columns; ++k) {
      column_of(x, k)[k] = 1;
      for (int j = k; j >= 0; --j)
        reflect(column_of(x, k).subspan(j), column_of(normals, j).subspan(j));
    }
  }

  std::vector<double> diagonalise(Dense symmetric) override {
    int const size = symmetric.rows;
    std::vector<double> storage(symmetric.size());
    Dense const vectors{storage.data(), size, size};
    for (int j = 0; j < size; ++j) {
      column_of(vectors, j)[j] = 1;
      // The lower triangle counts, as in LAPACK.
      for (int i = 0; i < j; ++i) column_of(symmetric, j)[i] = column_of(symmetric, i)[j];
    }
    double const negligible =
        std::numeric_limits<double>::epsilon() * std::ranges::max(norms(symmetric)) / size;
    while (sweep(symmetric, vectors, negligible)) {
    }

    auto const diagonal = [&](int j) { return column_of(symmetric, j)[j]; };
    std::vector<int> order(size);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, diagonal);
    std::vector<double> values(size);
    std::ranges::transform(order, values.begin(), diagonal);
    for (int j = 0; j < size; ++j)
      std::ranges::copy(column_of(vectors, order[j]), column_of(symmetric, j).begin());
    return values;
  }

 private:
  Matrix const& matrix_;
  std::deque<std::vector<double>> memory_;
};

}  // namespace

std::unique_ptr<Algebra> host_algebra(Matrix const& matrix) {
  return std::make_unique<HostAlgebra>(matrix);
}

}  // namespace doppio::sparse
