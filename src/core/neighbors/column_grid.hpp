#pragma once

#include "base/limits.hpp"
#include "state/particles.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace doppio {

/// Cuts all of space into columns along z. It stores nothing per column, so a volume costs nothing.
class ColumnGrid {
 public:
  using Cell = std::array<std::int64_t, 2>;

  /// The greatest width of a column, in units of the range.
  static constexpr double widest = 2;

  ColumnGrid() = default;
  /// Makes the columns as wide as a cube that holds `per_cube` of the members, where they are.
  ColumnGrid(Particles const& particles, std::span<Index const> members, double range,
             int per_cube);

  Cell cell_of(double x, double y) const { return {place(x, 0), place(y, 1)}; }
  /// By how much the cells of two points within the range can differ.
  int reach(int axis) const { return reach_[axis]; }

  /// The number of the nearest whole value, up to a constant. The sum has it in its low bits, and
  /// unlike a conversion it keeps values apart however large they are.
  static std::int64_t nearest_whole(double value) {
    return std::bit_cast<std::int64_t>(value + 0x1.8p52);
  }

 private:
  std::int64_t place(double coordinate, int axis) const {
    return nearest_whole((coordinate - centre_[axis]) * per_length_[axis]);
  }

  std::array<double, 2> centre_{};  ///< of some column
  std::array<double, 2> per_length_{};
  std::array<int, 2> reach_{};
};

/// Particles in the order of their cell, then z, then id.
struct ColumnOrder {
  struct Run {
    ColumnGrid::Cell cell;
    Index begin, end;  ///< in `order`
  };

  std::vector<Index> order;
  std::vector<Run> columns;  ///< those that are not empty
};

/// Takes linear time, or N log N where the members are far apart.
ColumnOrder sort_into_columns(ColumnGrid const& grid, Particles const& particles,
                              std::span<Index const> members);

}  // namespace doppio
