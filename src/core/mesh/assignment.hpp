#pragma once

#include "mesh/geometry.hpp"
#include "state/column_view.hpp"

#include <array>
#include <cstddef>
#include <span>

namespace doppio {

/// Places, each with an amount.
struct MeshPoints {
  std::size_t count = 0;
  ColumnView<double const> position;
  double const* amount = nullptr;
};

/// The block of an endless mesh that one rank's points touch. Rows run along z, and may be read and
/// added to in whole vectors of `overrun` values.
struct Brick {
  static constexpr int overrun = 8;

  Vec3i first, extent;

  static Brick around(MeshGeometry const& mesh, std::span<MeshPoints const> groups);

  std::size_t plane() const { return static_cast<std::size_t>(extent.y) * extent.z; }
  std::size_t size() const { return plane() * extent.x; }
  std::size_t index(int x, int y, int z) const {
    return (x - first.x) * plane() + static_cast<std::size_t>(y - first.y) * extent.z +
           (z - first.z);
  }
};

/// The loops between points and a Brick.
struct Assignment {
  using Field = std::array<double const*, 3>;

  /// Adds the amounts to the values.
  void (*spread)(MeshGeometry const&, MeshPoints const&, Brick const&, double* values);
  /// Adds the field at each point, times its amount, to `sums`.
  void (*gather)(MeshGeometry const&, MeshPoints const&, Brick const&, Field const&,
                 ColumnView<double> sums);

  static Assignment scalar();
};

}  // namespace doppio
