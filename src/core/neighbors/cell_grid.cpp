#include "neighbors/cell_grid.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace doppio {

CellGrid::CellGrid(std::span<Vec3d const> points, double width)
    : width_(width), starts_(std::bit_ceil(2 * points.size() + 1) + 1), members_(points.size()) {
  for (Vec3d const& point : points) ++starts_[bucket_of(cell_of(point, width))];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (auto i = static_cast<Index>(points.size()); i-- > 0;) {
    Cell const cell = cell_of(points[i], width);
    members_[--starts_[bucket_of(cell)]] = {cell, i};
  }
}

CellGrid::Cell CellGrid::cell_of(Vec3d const& point, double width) {
  constexpr double outermost = 0x1p62;
  Cell cell;
  for (int axis = 0; axis < 3; ++axis) {
    double const place = std::floor(point[axis] / width);
    cell[axis] = static_cast<std::int64_t>(std::clamp(place, -outermost, outermost));
  }
  return cell;
}

std::size_t CellGrid::bucket_of(Cell const& cell) const {
  // Cells in a row along z get buckets in a row, which keeps a search within few cache lines.
  std::uint64_t const row = static_cast<std::uint64_t>(cell[0]) * 0x9E3779B97F4A7C15 +
                            static_cast<std::uint64_t>(cell[1]) * 0xC2B2AE3D27D4EB4F;
  return ((row >> 32U) + static_cast<std::uint64_t>(cell[2])) & (starts_.size() - 2);
}

}  // namespace doppio
