#pragma once

#include "base/box.hpp"
#include "base/vector.hpp"

#include <optional>
#include <vector>

namespace doppio {

/// The most cubic grid of this many ranks, in descending order.
Vec3i balanced_rank_grid(int ranks);

/// Cuts the box into one brick per rank. Along an open axis the outer bricks have no end.
class DomainGrid {
 public:
  DomainGrid(Box const& box, Vec3i const& shape, int rank);

  Box const& box() const { return box_; }

  Vec3i const& shape() const { return shape_; }

  /// Of a folded position. Every position has exactly one.
  int owner(Vec3d const& position) const;

  /// The other ranks whose domains touch this one, in ascending order.
  std::vector<int> adjacent_ranks() const;

  /// A layer of domains along one axis, or a periodic image of one.
  struct Layer {
    int offset;           ///< in domains from this rank's
    int coordinate;       ///< in the grid
    double lower, upper;  ///< its faces as this rank sees them
    double turns;         ///< the box edges that its ranks add to a coordinate of this rank
    bool holds_all;       ///< it is this rank's own
  };
  /// The layers that come within `reach` of this rank's, which is among them. If B is one of A's
  /// layers at some offset, then A is one of B's at the opposite offset. With a `slide`, they
  /// are the layers near this rank's once that has slid so far.
  std::vector<Layer> layers_within(int axis, double reach, double slide = 0) const;

  int rank_at(Vec3i const& coordinates) const {
    return (coordinates.x * shape_.y + coordinates.y) * shape_.z + coordinates.z;
  }

 private:
  std::optional<Layer> layer(int axis, int offset) const;

  Box box_;
  Vec3i shape_;
  Vec3i here_;
  Vec3d width_;
};

}  // namespace doppio
