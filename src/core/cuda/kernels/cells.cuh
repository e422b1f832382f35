#pragma once

#include "cuda/device_state.hpp"

namespace doppio::cuda {

/// Where a particle is along one axis of the CellGrid.
struct CellPlace {
  int cell;
  float within;  ///< from 0 to 1
};

__device__ inline Vec3<CellPlace> locate(CellGrid const& grid, uint4 compact) {
  auto const along = [&](unsigned counts, int axis) {
    unsigned const phase = counts * grid.repeats[axis];
    unsigned const cells = grid.cells[axis];
    return CellPlace{static_cast<int>(__umulhi(phase, cells)), 0x1p-32F * (phase * cells)};
  };
  return {along(compact.x, 0), along(compact.y, 1), along(compact.z, 2)};
}

__device__ inline int first_cell_of_row(CellGrid const& grid, int y, int z) {
  return (z * grid.cells.y + y) * grid.cells.x;
}

}  // namespace doppio::cuda
