// Between charges and the mesh, with a row of the stencil in one or two vectors.

#include "host/simd/targets.hpp"

#include "mesh/assignment.hpp"

#include <array>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "host/simd/assignment.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

#if DOPPIO_HAS_VECTORS
HWY_BEFORE_NAMESPACE();
namespace doppio::host::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr double binomial(int n, int k) { return k == 0 ? 1 : binomial(n - 1, k - 1) * n / k; }

/// The weights of `spline_weights` as polynomials in the fraction: [power][mesh point].
template <int order>
constexpr auto spline_pieces = [] {
  std::array<std::array<double, Brick::overrun>, order> pieces{};
  for (int point = 0; point < order; ++point) {
    for (int knot = 0; knot < order - point; ++knot) {
      double term = (knot % 2 == 0 ? 1 : -1) * binomial(order, knot);
      for (int power = order - 1; power >= 0; --power, term *= order - 1 - point - knot) {
        pieces[power][point] += binomial(order - 1, power) * term;
      }
    }
    for (auto& piece : pieces) {
      for (int factor = 2; factor < order; ++factor) piece[point] /= factor;
    }
  }
  return pieces;
}();

/// The stencil of one point.
template <int order> struct Footprint {
  using Tag = hn::CappedTag<double, order <= 4 ? 4 : Brick::overrun>;
  static constexpr int lanes = hn::MaxLanes(Tag());
  static constexpr int vectors = (order + lanes - 1) / lanes;
  using Row = std::array<hn::Vec<Tag>, vectors>;

  HWY_INLINE Footprint(MeshGeometry const& mesh, MeshPoints const& points, std::size_t i,
                       Brick const& brick) {
    std::array<Stencil, 3> stencils{};
    DOPPIO_UNROLLED
    for (int axis = 0; axis < 3; ++axis)
      stencils[axis] = mesh.stencil(points.position(i, axis), axis);
    start = brick.index(stencils[0].first, stencils[1].first, stencils[2].first);
    DOPPIO_UNROLLED
    for (int k = 0; k < vectors; ++k) {
      hn::StoreU(weights(stencils[0].fraction, k), Tag(), &along_x[k * lanes]);
      hn::StoreU(weights(stencils[1].fraction, k), Tag(), &along_y[k * lanes]);
      along_z[k] = weights(stencils[2].fraction, k) * hn::Set(Tag(), points.amount[i]);
    }
  }

  static HWY_INLINE hn::Vec<Tag> weights(double fraction, int vector) {
    auto sum = hn::Zero(Tag());
    DOPPIO_UNROLLED
    for (int power = order - 1; power >= 0; --power) {
      sum = hn::MulAdd(sum, hn::Set(Tag(), fraction),
                       hn::LoadU(Tag(), &spline_pieces<order>[power][vector * lanes]));
    }
    return sum;
  }

  Row along_z;  ///< with the amount, and zero beyond the order
  std::array<double, Brick::overrun> along_x, along_y;
  std::size_t start;
};

template <int order>
void spread(MeshGeometry const mesh, MeshPoints const points, Brick const brick, double* values) {
  using Own = Footprint<order>;
  typename Own::Tag const d;
  for (std::size_t i = 0; i < points.count; ++i) {
    Own const own(mesh, points, i, brick);
    // Rows that follow each other may overlap, and would then wait for each other's stores.
    for (int y = 0; y < order; ++y) {
      double* row = values + own.start + static_cast<std::size_t>(y) * brick.extent.z;
      typename Own::Row shares;
      DOPPIO_UNROLLED
      for (int k = 0; k < Own::vectors; ++k)
        shares[k] = own.along_z[k] * hn::Set(d, own.along_y[y]);
      DOPPIO_UNROLLED
      for (int x = 0; x < order; ++x, row += brick.plane()) {
        DOPPIO_UNROLLED
        for (int k = 0; k < Own::vectors; ++k) {
          double* const at = row + k * Own::lanes;
          hn::StoreU(hn::MulAdd(hn::Set(d, own.along_x[x]), shares[k], hn::LoadU(d, at)), d, at);
        }
      }
    }
  }
}

template <int order>
void gather(MeshGeometry const mesh, MeshPoints const points, Brick const brick,
            Assignment::Field const field, ColumnView<double> const sums) {
  using Own = Footprint<order>;
  typename Own::Tag const d;
  for (std::size_t i = 0; i < points.count; ++i) {
    Own const own(mesh, points, i, brick);
    std::array<typename Own::Row, 3> rows{};
    for (int x = 0; x < order; ++x) {
      std::size_t row = own.start + x * brick.plane();
      DOPPIO_UNROLLED
      for (int y = 0; y < order; ++y, row += brick.extent.z) {
        auto const weight = hn::Set(d, own.along_x[x] * own.along_y[y]);
        DOPPIO_UNROLLED
        for (int k = 0; k < 3 * Own::vectors; ++k) {
          auto& sum = rows[k % 3][k / 3];
          sum = hn::MulAdd(weight, hn::LoadU(d, field[k % 3] + row + k / 3 * Own::lanes), sum);
        }
      }
    }
    DOPPIO_UNROLLED
    for (int axis = 0; axis < 3; ++axis) {
      auto sum = rows[axis].front() * own.along_z.front();
      if constexpr (Own::vectors > 1) sum = hn::MulAdd(rows[axis].back(), own.along_z.back(), sum);
      sums(i, axis) += hn::GetLane(hn::SumOfLanes(d, sum));
    }
  }
}

template <int... below> Assignment by_order(std::integer_sequence<int, below...> /*orders*/) {
  return {
      [](MeshGeometry const& mesh, MeshPoints const& points, Brick const& brick, double* values) {
        std::array{spread<below + 1>...}[mesh.order - 1](mesh, points, brick, values);
      },
      [](MeshGeometry const& mesh, MeshPoints const& points, Brick const& brick,
         Assignment::Field const& field, ColumnView<double> sums) {
        std::array{gather<below + 1>...}[mesh.order - 1](mesh, points, brick, field, sums);
      }};
}

}  // namespace

Assignment make_assignment() {
  return by_order(std::make_integer_sequence<int, MeshGeometry::highest_order>());
}

}  // namespace doppio::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
