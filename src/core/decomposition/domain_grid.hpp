#pragma once

#include "base/box.hpp"
#include "base/vector.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace doppio {

/// The most cubic grid of this many ranks, in descending order.
Vec3i balanced_rank_grid(int ranks);

/// How to divide each brick of that grid among this many threads.
Vec3i balanced_thread_grid(Vec3i const& rank_grid, int threads);

/// Cuts the box into one brick per rank. Along an open axis the outer bricks have no end.
class DomainGrid {
 public:
  /// The cuts along an axis lie on whole ticks. At first each brick has so many.
  static constexpr int ticks_per_brick = 256;

  /// With `threads`, the ranks are the threads of the processes of `shape`.
  DomainGrid(Box const& box, Vec3i const& shape, int rank, Vec3i const& threads = {1, 1, 1});

  /// The tick in which a folded coordinate lies, or the nearest.
  int tick_of(double coordinate, int axis) const {
    return static_cast<int>(std::clamp(coordinate / width_[axis] * ticks_per_brick, 0.0,
                                       shape_[axis] * ticks_per_brick - 1.0));
  }
  /// Where each brick begins, and where the last ends. All ranks must set the same.
  void set_cuts(int axis, std::vector<int> ticks) { cuts_.at(axis) = std::move(ticks); }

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

  int rank_at(Vec3i const& coordinates) const;

 private:
  std::optional<Layer> layer(int axis, int offset) const;
  /// The tick at which a brick begins, also one in another image.
  std::int64_t cut(int axis, int unwrapped) const;
  double length_of(std::int64_t ticks, int axis) const {
    return static_cast<double>(ticks) * (width_[axis] / ticks_per_brick);
  }

  Box box_;
  Vec3i shape_, threads_;
  int rank_;
  Vec3i here_;
  Vec3d width_;                           ///< on average
  std::array<std::vector<int>, 3> cuts_;  ///< empty where they are even
};

}  // namespace doppio
