#pragma once

#include "engine/probe.hpp"
#include "neighbors/point_cells.hpp"
#include "parallel/communicator.hpp"

#include <span>
#include <vector>

namespace doppio {

/// Collective. Of the `offered` points of all ranks, at least those within `range` of this rank's
/// `centres`, each once.
std::vector<NamedPoint> points_near(std::span<NamedPoint const> centres,
                                    std::vector<NamedPoint> offered, double range, Box const& box,
                                    Communicator const& ranks);

/// A search among many scattered points is several times faster in this order, for the caches.
std::vector<NamedPoint> in_cell_order(std::span<NamedPoint const> points, Box const& box,
                                      double range);

PointCells cells_of(std::span<NamedPoint const> points, Box const& box, double range);

}  // namespace doppio
