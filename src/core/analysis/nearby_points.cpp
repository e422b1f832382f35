#include "analysis/nearby_points.hpp"

#include "base/ordering.hpp"
#include "parallel/messages.hpp"

#include <algorithm>

namespace doppio {
namespace {

/// A block around some points, which may straddle the periodic boundaries.
struct Block {
  Vec3d centre, half{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  Block() = default;
  Block(std::span<NamedPoint const> points, Box const& plain) {
    if (points.empty()) return;
    Vec3d low;
    Vec3d high;
    for (NamedPoint const& point : points) {
      Vec3d const arm = plain.minimum_image(point.folded - points[points.size() / 2].folded);
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], arm[axis]);
        high[axis] = std::max(high[axis], arm[axis]);
      }
    }
    centre = points[points.size() / 2].folded + 0.5 * (low + high);
    half = 0.5 * (high - low);
  }

  bool reaches(Vec3d const& point, Vec3d const& range, Box const& plain) const {
    Vec3d const arm = plain.minimum_image(point - centre);
    return std::abs(arm.x) <= half.x + range.x && std::abs(arm.y) <= half.y + range.y &&
           std::abs(arm.z) <= half.z + range.z;
  }
};

}  // namespace

std::vector<NamedPoint> points_near(std::span<NamedPoint const> centres,
                                    std::vector<NamedPoint> offered, double range, Box const& box,
                                    Communicator const& ranks) {
  if (ranks.size() == 1) return offered;
  Box const plain{box.edges, box.periodic};
  Vec3d reach = (1 + 1e-9) * Vec3d{range, range, range} + 1e-12 * box.edges;
  if (box.shear.active) reach[box.shear.along] = box.edges[box.shear.along];

  Block const own(offered, plain);
  std::vector<Block> const blocks = on_all(std::vector{Block(centres, plain)}, ranks);
  std::vector<std::vector<NamedPoint>> wanted(ranks.size());
  for (std::size_t rank = 0; rank < blocks.size(); ++rank) {
    if (!blocks[rank].reaches(own.centre, reach + own.half, plain)) continue;
    std::ranges::copy_if(offered, std::back_inserter(wanted[rank]), [&](NamedPoint const& point) {
      return blocks[rank].reaches(point.folded, reach, plain);
    });
  }
  return dealt(std::move(wanted), ranks);
}

std::vector<NamedPoint> in_cell_order(std::span<NamedPoint const> points, Box const& box,
                                      double range) {
  CellGeometry const geometry(box, range);
  auto const order =
      ordered_by(points.size(), [&](Index k) { return geometry.key_of(points[k].folded); });
  std::vector<NamedPoint> ordered(points.size());
  std::ranges::transform(order, ordered.begin(), [&](Index k) { return points[k]; });
  return ordered;
}

PointCells cells_of(std::span<NamedPoint const> points, Box const& box, double range) {
  PointCells cells(box, range);
  for (auto k = static_cast<Index>(points.size()); k-- > 0;) cells.insert(k, points[k].folded);
  return cells;
}

}  // namespace doppio
