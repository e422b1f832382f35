#include "neighbors/column_grid.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

namespace doppio {
namespace {

using Cell = ColumnGrid::Cell;

/// Orders by cell through a table of all cells from `low` on, which is `depth` cells deep in y.
ColumnOrder group_by_counting(std::span<Cell const> cells, std::span<Index const> members,
                              Cell const& low, std::int64_t depth, std::int64_t table_size) {
  auto const row_of = [&](Cell const& cell) {
    return (cell[0] - low[0]) * depth + (cell[1] - low[1]);
  };
  std::vector<Index> next(table_size);
  for (Cell const& cell : cells) ++next[row_of(cell)];

  ColumnOrder grouped{.order = std::vector<Index>(members.size())};
  Index begin = 0;
  for (std::int64_t row = 0; row < table_size; ++row) {
    Index const end = begin + std::exchange(next[row], begin);
    if (end == begin) continue;
    grouped.columns.push_back({{low[0] + row / depth, low[1] + row % depth}, begin, end});
    begin = end;
  }
  for (std::size_t k = 0; k < members.size(); ++k) {
    grouped.order[next[row_of(cells[k])]++] = members[k];
  }
  return grouped;
}

ColumnOrder group_by_comparing(std::span<Cell const> cells, std::span<Index const> members) {
  std::vector<std::tuple<std::int64_t, std::int64_t, Index>> keys(members.size());
  for (std::size_t k = 0; k < keys.size(); ++k) keys[k] = {cells[k][0], cells[k][1], members[k]};
  std::ranges::sort(keys);

  ColumnOrder grouped;
  for (auto const& [x, y, member] : keys) {
    auto const place = static_cast<Index>(grouped.order.size());
    if (place == 0 || grouped.columns.back().cell != Cell{x, y}) {
      grouped.columns.push_back({{x, y}, place, place});
    }
    ++grouped.columns.back().end;
    grouped.order.push_back(member);
  }
  return grouped;
}

ColumnOrder group_by_cell(ColumnGrid const& grid, ColumnView<double const> position,
                          std::span<Index const> members) {
  std::vector<Cell> cells(members.size());
  Cell low{INT64_MAX, INT64_MAX};
  Cell high{INT64_MIN, INT64_MIN};
  for (std::size_t k = 0; k < members.size(); ++k) {
    Cell const cell = grid.cell_of(position(members[k], 0), position(members[k], 1));
    low = {std::min(low[0], cell[0]), std::min(low[1], cell[1])};
    high = {std::max(high[0], cell[0]), std::max(high[1], cell[1])};
    cells[k] = cell;
  }
  auto const count = [&](int axis) {
    return static_cast<double>(static_cast<std::uint64_t>(high[axis]) - low[axis]) + 1;
  };
  double const table_size = count(0) * count(1);
  if (table_size > 8.0 * static_cast<double>(members.size())) {
    return group_by_comparing(cells, members);
  }
  return group_by_counting(cells, members, low, static_cast<std::int64_t>(count(1)),
                           static_cast<std::int64_t>(table_size));
}

/// Sorts one column at a time by z: into bins so fine that few share one, and then by insertion.
class HeightSorter {
 public:
  explicit HeightSorter(Particles const& particles)
      : z_(particles.read(column::position).component(2)), id_(particles.read(column::id).data) {}

  void operator()(std::span<Index> members) {
    if (members.size() < 2) return;
    if (!spread_over_bins(members)) {
      std::ranges::sort(members, [&](Index a, Index b) { return before({z_[a], a}, {z_[b], b}); });
      return;
    }
    for (std::size_t k = 1; k < members.size(); ++k) {
      for (std::size_t m = k; m > 0 && before(items_[m], items_[m - 1]); --m) {
        std::swap(items_[m], items_[m - 1]);
      }
    }
    for (std::size_t k = 0; k < members.size(); ++k) members[k] = items_[k].member;
  }

 private:
  struct Item {
    double z;
    Index member;
  };

  /// Periodic images can share z and id, so the index has the last word.
  bool before(Item const& a, Item const& b) const {
    if (a.z != b.z) return a.z < b.z;
    return std::pair(id_[a.member], a.member) < std::pair(id_[b.member], b.member);
  }

  /// False if the members are clumped, which would make the insertion quadratic.
  bool spread_over_bins(std::span<Index const> members) {
    constexpr Index fullest_bin = 16;
    double low = z_[members.front()];
    double high = low;
    for (Index const i : members) {
      low = std::min(low, z_[i]);
      high = std::max(high, z_[i]);
    }
    std::size_t const last_bin = 2 * members.size();
    double const per_length = static_cast<double>(last_bin) / (high - low);
    if (!std::isfinite(per_length)) return false;
    auto const bin_of = [&](Index i) { return static_cast<Index>((z_[i] - low) * per_length); };

    next_.assign(last_bin + 1, 0);
    Index fullest = 0;
    for (Index const i : members) fullest = std::max(fullest, ++next_[bin_of(i)]);
    if (fullest > fullest_bin) return false;
    std::exclusive_scan(next_.begin(), next_.end(), next_.begin(), 0);
    if (items_.size() < members.size()) items_.resize(members.size());
    for (Index const i : members) items_[next_[bin_of(i)]++] = {z_[i], i};
    return true;
  }

  double const* z_;
  ParticleId const* id_;
  std::vector<Index> next_;
  std::vector<Item> items_;
};

}  // namespace

ColumnOrder sort_into_columns(ColumnGrid const& grid, Particles const& particles,
                              std::span<Index const> members) {
  ColumnOrder sorted = group_by_cell(grid, particles.read(column::position), members);
  HeightSorter sort_by_height(particles);
  for (auto const& [cell, begin, end] : sorted.columns) {
    sort_by_height(std::span(sorted.order).subspan(begin, end - begin));
  }
  return sorted;
}

}  // namespace doppio
