#include "decomposition/domain_grid.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

namespace doppio {

Vec3i balanced_rank_grid(int ranks) {
  Vec3i best{ranks, 1, 1};
  for (int z = 1; z * z * z <= ranks; ++z) {
    for (int y = z; y * y * z <= ranks; ++y) {
      int const x = ranks / (y * z);
      if (x * y * z == ranks && x + y + z < best.x + best.y + best.z) best = {x, y, z};
    }
  }
  return best;
}

DomainGrid::DomainGrid(Box const& box, Vec3i const& shape, int rank)
    : box_(box),
      shape_(shape),
      here_{rank / (shape.y * shape.z), rank / shape.z % shape.y, rank % shape.z},
      width_{box.edges.x / shape.x, box.edges.y / shape.y, box.edges.z / shape.z} {}

int DomainGrid::owner(Vec3d const& position) const {
  Vec3i coordinates;
  for (int axis = 0; axis < 3; ++axis) {
    if (shape_[axis] == 1) continue;
    double const last = shape_[axis] - 1;
    coordinates[axis] = static_cast<int>(std::clamp(position[axis] / width_[axis], 0.0, last));
  }
  return rank_at(coordinates);
}

std::optional<DomainGrid::Layer> DomainGrid::layer(int axis, int offset) const {
  int const count = shape_[axis];
  int const unwrapped = here_[axis] + offset;
  int const coordinate = (unwrapped % count + count) % count;
  int const turns = (unwrapped - coordinate) / count;
  Layer layer{.offset = offset,
              .coordinate = coordinate,
              .lower = unwrapped * width_[axis],
              .upper = (unwrapped + 1) * width_[axis],
              .turns = -1.0 * turns,
              .holds_all = offset == 0};
  if (box_.periodic[axis]) return layer;
  if (turns != 0) return std::nullopt;
  if (coordinate == 0) layer.lower = -std::numeric_limits<double>::infinity();
  if (coordinate == count - 1) layer.upper = std::numeric_limits<double>::infinity();
  return layer;
}

std::vector<DomainGrid::Layer> DomainGrid::layers_within(int axis, double reach,
                                                         double slide) const {
  if (!box_.periodic[axis]) reach = std::min(reach, box_.edges[axis]);
  double const whole_edges = std::rint(slide / box_.edges[axis]);
  double const rest = slide - whole_edges * box_.edges[axis];
  std::vector<Layer> layers;
  auto const last = static_cast<int>(std::ceil((rest + reach) / width_[axis]));
  for (auto offset = static_cast<int>(std::floor((rest - reach) / width_[axis])); offset <= last;
       ++offset) {
    auto found = layer(axis, offset);
    if (!found) continue;
    found->lower -= rest;
    found->upper -= rest;
    found->turns -= whole_edges;
    found->holds_all &= rest == 0;
    layers.push_back(*found);
  }
  return layers;
}

std::vector<int> DomainGrid::adjacent_ranks() const {
  std::set<int> ranks;
  auto const along = [&](int axis) { return layers_within(axis, width_[axis]); };
  for (Layer const& x : along(0)) {
    for (Layer const& y : along(1)) {
      for (Layer const& z : along(2)) {
        ranks.insert(rank_at({x.coordinate, y.coordinate, z.coordinate}));
      }
    }
  }
  ranks.erase(rank_at(here_));
  return {ranks.begin(), ranks.end()};
}

}  // namespace doppio
