#include "host/simd/column_windows.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace doppio::host {

ColumnWindows::ColumnWindows(ClusterLayout const& layout)
    : layout_(layout),
      owned_rows_(layout.grid().reach(0) + 1, layout.owned_stacks()),
      ghost_rows_(2 * layout.grid().reach(0) + 1, layout.ghost_stacks()) {}

void ColumnWindows::move_to(ClusterLayout::Stack const& stack) {
  windows_.clear();
  late_.clear();
  late_from_ = std::numeric_limits<double>::infinity();

  auto const [x, y] = stack.cell;
  int const reach_x = layout_.grid().reach(0);
  int const reach_y = layout_.grid().reach(1);
  for (int dx = 0; dx <= reach_x; ++dx) {
    add_row(stack, owned_rows_[dx], {x + dx, dx == 0 ? y : y - reach_y}, {x + dx, y + reach_y});
  }
  for (int dx = -reach_x; dx <= reach_x; ++dx) {
    add_row(stack, ghost_rows_[dx + reach_x], {x + dx, y - reach_y}, {x + dx, y + reach_y});
  }
  early_ = windows_.size();
  windows_.insert(windows_.end(), late_.begin(), late_.end());
}

void ColumnWindows::add_row(ClusterLayout::Stack const& stack, Stacks& rest,
                            ColumnGrid::Cell const& first, ColumnGrid::Cell const& last) {
  double const range = layout_.range() * (1 + 1e-9);
  double const middle = layout_.tops()[stack.heights + (stack.end - stack.begin) / 2];
  while (!rest.empty() && rest.front().cell < first) rest = rest.subspan(1);
  for (auto const& other : rest) {
    if (last < other.cell) break;
    double reach2 = range * range;
    for (int axis = 0; axis < 2; ++axis) {
      double const gap =
          std::max({0.0, other.low[axis] - stack.high[axis], stack.low[axis] - other.high[axis]});
      reach2 -= gap * gap;
    }
    if (reach2 <= 0) continue;
    Window const window{std::sqrt(reach2), other.heights, other.heights,
                        other.begin - other.heights};
    double const met_at = layout_.bottoms()[other.heights] - window.reach;
    bool const is_late = met_at > middle;
    (is_late ? late_ : windows_).push_back(window);
    if (is_late) late_from_ = std::min(late_from_, met_at);
  }
}

}  // namespace doppio::host
