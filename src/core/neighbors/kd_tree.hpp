#pragma once

#include "base/limits.hpp"
#include "base/vector.hpp"

#include <cstddef>
#include <vector>

namespace doppio {

/// Nearest-neighbour searches at any range, however unevenly the points lie.
class KdTree {
 public:
  struct Point {
    Vec3d position;
    ParticleId id;
  };

  explicit KdTree(std::vector<Point> points);

  /// The squared distance to the nearest point with another id, or `bound2` if none is nearer.
  double nearest2(Point const& query, double bound2) const;

 private:
  /// Node k has the children 2k + 1 and 2k + 2, which share its points evenly.
  struct Node {
    std::size_t index, begin, end;

    std::size_t middle() const { return (begin + end) / 2; }
    bool is_leaf() const { return end - begin <= 16; }
    Node lower() const { return {2 * index + 1, begin, middle()}; }
    Node upper() const { return {2 * index + 2, middle(), end}; }
  };
  struct Bounds {
    Vec3d lower, upper;
  };

  void build(Node const& node);
  double gap2(Node const& node, Vec3d const& position) const;
  double search(Node const& node, Point const& query, double bound2) const;

  std::vector<Point> points_;
  std::vector<Bounds> bounds_;
};

}  // namespace doppio
