#include "neighbors/point_cells.hpp"

#include <bit>
#include <utility>

namespace doppio {

void PointCells::insert(Index point, Vec3d const& folded) {
  if (point >= std::ssize(nodes_)) nodes_.resize(point + 1);
  if (heads_.size() < 2 * nodes_.size()) {
    heads_.assign(std::bit_ceil(4 * nodes_.size()), not_found);
    for (Index k = 0; k < std::ssize(nodes_); ++k) {
      if (nodes_[k].key != absent) link(k);
    }
  }
  nodes_[point].key = geometry_.key_of(folded);
  link(point);
}

void PointCells::link(Index point) {
  nodes_[point].next = std::exchange(heads_[bucket_of(nodes_[point].key)], point);
}

void PointCells::erase(Index point) {
  if (point >= std::ssize(nodes_) || nodes_[point].key == absent) return;
  Index* before = &heads_[bucket_of(nodes_[point].key)];
  while (*before != point) before = &nodes_[*before].next;
  *before = nodes_[point].next;
  nodes_[point] = {};
}

}  // namespace doppio
