#include "neighbors/kd_tree.hpp"

#include <algorithm>
#include <utility>

namespace doppio {

KdTree::KdTree(std::vector<Point> points) : points_(std::move(points)) {
  if (!points_.empty()) build({0, 0, points_.size()});
}

double KdTree::nearest2(Point const& query, double bound2) const {
  return points_.empty() ? bound2 : search({0, 0, points_.size()}, query, bound2);
}

// NOLINTBEGIN(misc-no-recursion): the depth is the logarithm of the number of points
void KdTree::build(Node const& node) {
  Bounds bounds{points_[node.begin].position, points_[node.begin].position};
  for (std::size_t k = node.begin; k < node.end; ++k) {
    for (int axis = 0; axis < 3; ++axis) {
      bounds.lower[axis] = std::min(bounds.lower[axis], points_[k].position[axis]);
      bounds.upper[axis] = std::max(bounds.upper[axis], points_[k].position[axis]);
    }
  }
  bounds_.resize(std::max(bounds_.size(), node.index + 1));
  bounds_[node.index] = bounds;
  if (node.is_leaf()) return;

  Vec3d const extent = bounds.upper - bounds.lower;
  int const widest = std::ranges::max({0, 1, 2}, {}, [&](int axis) { return extent[axis]; });
  Point* const points = points_.data();
  std::ranges::nth_element(points + node.begin, points + node.middle(), points + node.end, {},
                           [&](Point const& point) { return point.position[widest]; });
  build(node.lower());
  build(node.upper());
}

double KdTree::gap2(Node const& node, Vec3d const& position) const {
  auto const& [lower, upper] = bounds_[node.index];
  Vec3d gap;
  for (int axis = 0; axis < 3; ++axis) {
    gap[axis] = position[axis] - std::clamp(position[axis], lower[axis], upper[axis]);
  }
  return norm2(gap);
}

double KdTree::search(Node const& node, Point const& query, double bound2) const {
  if (node.is_leaf()) {
    for (std::size_t k = node.begin; k < node.end; ++k) {
      if (points_[k].id == query.id) continue;
      bound2 = std::min(bound2, norm2(points_[k].position - query.position));
    }
    return bound2;
  }
  std::pair near{gap2(node.lower(), query.position), node.lower()};
  std::pair far{gap2(node.upper(), query.position), node.upper()};
  if (far.first < near.first) std::swap(near, far);
  for (auto const& [gap, child] : {near, far}) {
    if (gap < bound2) bound2 = search(child, query, bound2);
  }
  return bound2;
}
// NOLINTEND(misc-no-recursion)

}  // namespace doppio
