#pragma once

#include "host/simd/cluster_layout.hpp"

#include <span>
#include <vector>

namespace doppio::host {

/// The part of a neighbouring stack that a cluster has within reach. It slides up as the search
/// climbs the cluster's own stack.
struct Window {
  double reach;      ///< along z: what the gap between the two stacks leaves of the range
  Index begin, end;  ///< in the layout's `bottoms()` and `tops()`
  Index to_cluster;  ///< what turns these into clusters
};

/// Finds the stacks to search for each owned stack: itself, the owned ones after it, and all
/// ghosts.
class ColumnWindows {
 public:
  explicit ColumnWindows(ClusterLayout const& layout);

  /// Stacks must come in their order.
  void move_to(ClusterLayout::Stack const& stack);

  /// Those that can matter to a cluster that ends at `top`. The stack's own is the first. Most
  /// stacks of ghosts only cap a column, and are left out until the search comes near them.
  std::span<Window> up_to(double top) {
    return std::span(windows_).first(top < late_from_ ? early_ : windows_.size());
  }

 private:
  using Stacks = std::span<ClusterLayout::Stack const>;

  /// Adds the stacks from cell `first` up to `last`, and drops those before them from `rest`.
  void add_row(ClusterLayout::Stack const& stack, Stacks& rest, ColumnGrid::Cell const& first,
               ColumnGrid::Cell const& last);

  ClusterLayout const& layout_;
  /// For each offset in x, the stacks that have not been passed yet.
  std::vector<Stacks> owned_rows_, ghost_rows_;
  std::vector<Window> windows_, late_;
  std::size_t early_ = 0;
  double late_from_ = 0;
};

}  // namespace doppio::host
