#pragma once

#include "base/limits.hpp"
#include "base/vector.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace doppio {

/// Points sorted into cubic cells. The cells are hashed, so memory follows the points and not the
/// volume that they span. It knows nothing of periodicity: images come as further points.
class CellGrid {
 public:
  using Cell = std::array<std::int64_t, 3>;

  CellGrid(std::span<Vec3d const> points, double width);

  static Cell cell_of(Vec3d const& point, double width);

  /// Visits the index of each point within one cell width of `centre`, and some more, once.
  template <class Visit> void for_each_near(Vec3d const& centre, Visit visit) const {
    Cell const home = cell_of(centre, width_);
    for (int k = 0; k < 27; ++k) {
      Cell const cell{home[0] + k / 9 - 1, home[1] + k / 3 % 3 - 1, home[2] + k % 3 - 1};
      std::size_t const bucket = bucket_of(cell);
      for (Index m = starts_[bucket]; m < starts_[bucket + 1]; ++m) {
        if (members_[m].cell == cell) visit(members_[m].point);
      }
    }
  }

 private:
  struct Member {
    Cell cell;
    Index point;
  };

  std::size_t bucket_of(Cell const& cell) const;

  double width_;
  std::vector<Index> starts_;
  std::vector<Member> members_;
};

}  // namespace doppio
