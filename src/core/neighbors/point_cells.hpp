#pragma once

#include "base/limits.hpp"
#include "neighbors/cell_geometry.hpp"

#include <vector>

namespace doppio {

/// Numbered points in the cells of a CellGeometry. They come and go at a constant cost.
class PointCells {
 public:
  PointCells() = default;
  PointCells(Box const& box, double range) : geometry_(box, range) {}

  void insert(Index point, Vec3d const& folded);
  /// One that is not there is ignored.
  void erase(Index point);

  /// Visits each point within range of the minimum image, and some more, once.
  template <class Visit> void for_each_near(Vec3d const& folded, Visit visit) const {
    geometry_.for_each_key_near(folded, [&](CellGeometry::Key key) {
      for (Index k = heads_[bucket_of(key)]; k != not_found; k = nodes_[k].next) {
        if (nodes_[k].key == key) visit(k);
      }
    });
  }

 private:
  static constexpr CellGeometry::Key absent = ~CellGeometry::Key{0};
  struct Node {
    CellGeometry::Key key = absent;
    Index next = not_found;
  };

  std::size_t bucket_of(CellGeometry::Key key) const {
    return CellGeometry::bucket_of(key, heads_.size() - 1);
  }
  void link(Index point);

  CellGeometry geometry_;
  std::vector<Node> nodes_;
  std::vector<Index> heads_ = {not_found};
};

}  // namespace doppio
