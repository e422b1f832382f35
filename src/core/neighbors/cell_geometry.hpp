#pragma once

#include "base/box.hpp"

#include <cstdint>

namespace doppio {

/// Cuts a box into cells at least a range wide, for searches by the minimum image, under shear too.
/// A cell has a key and no memory: the keys are hashed, so an empty part of the box costs nothing.
struct CellGeometry {
  using Key = std::uint64_t;
  static constexpr unsigned bits = 21;

  Box box;
  Vec3i counts;  ///< zero along an open axis
  Vec3d per_width;

  CellGeometry() = default;
  CellGeometry(Box const& whole, double range) : box(whole) {
    for (int axis = 0; axis < 3; ++axis) {
      // A little wider, so that rounding cannot put a pair in range two cells apart.
      double const fit = box.edges[axis] / (range * (1 + 1e-9));
      int const count = static_cast<int>(std::fmin(fit, 0x1p20));
      // With two cells, the neighbours on either side would be the same.
      counts[axis] = !box.periodic[axis] ? 0 : count < 3 ? 1 : count;
      per_width[axis] =
          (box.periodic[axis] ? counts[axis] : std::fmin(fit, 0x1p20)) / box.edges[axis];
    }
    if (box.shear.active && counts[box.shear.normal] == 1) counts[box.shear.along] = 1;
  }

  DOPPIO_PORTABLE Key key_of(Vec3d const& folded) const {
    return part(cell_of(folded.x, 0), 0) | part(cell_of(folded.y, 1), 1) |
           part(cell_of(folded.z, 2), 2);
  }

  /// Cells in a row along z get buckets in a row.
  DOPPIO_PORTABLE static std::size_t bucket_of(Key key, std::size_t mask) {
    return (((key >> bits) * 0x9E3779B97F4A7C15 >> 32U) + key) & mask;
  }

  /// Visits the key of each cell that may have a point within range, once.
  template <class Visit>
  DOPPIO_PORTABLE void for_each_key_near(Vec3d const& folded, Visit visit) const {
    int const outer = box.shear.active ? box.shear.normal : 0;
    int const middle = (outer + 1) % 3;
    int const inner = (outer + 2) % 3;
    for_each_cell(folded[outer], outer, [&](Key first, int turns) {
      Vec3d seen = folded;  // from the image that this layer of cells belongs to
      if (box.shear.active && turns != 0) {
        int const along = box.shear.along;
        seen[along] = box.fold(folded[along] - turns * box.shear.offset, along).inside;
      }
      for_each_cell(seen[middle], middle, [&](Key second, int) {
        for_each_cell(seen[inner], inner, [&](Key third, int) { visit(first | second | third); });
      });
    });
  }

 private:
  DOPPIO_PORTABLE std::int64_t cell_of(double coordinate, int axis) const {
    double const place = std::floor(coordinate * per_width[axis]);
    return static_cast<std::int64_t>(counts[axis] > 0 ? std::fmin(place, counts[axis] - 1.0)
                                                      : place);
  }

  DOPPIO_PORTABLE static Key part(std::int64_t cell, int axis) {
    return (static_cast<Key>(cell) & ((Key{1} << bits) - 1)) << bits * (2 - axis);
  }

  /// Calls `visit(part of the key, box edges crossed)`.
  template <class Visit>
  DOPPIO_PORTABLE void for_each_cell(double coordinate, int axis, Visit visit) const {
    std::int64_t const count = counts[axis];
    std::int64_t const home = cell_of(coordinate, axis);
    int const reach = count == 1 ? 0 : 1;
    for (std::int64_t cell = home - reach; cell <= home + reach; ++cell) {
      int const turns = count == 0 ? 0 : cell < 0 ? -1 : cell >= count ? 1 : 0;
      visit(part(cell - turns * count, axis), turns);
    }
  }
};

}  // namespace doppio
