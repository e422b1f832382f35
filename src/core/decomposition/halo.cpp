#include "decomposition/halo.hpp"

#include <array>
#include <numeric>
#include <set>
#include <span>
#include <vector>

namespace doppio {
namespace {

using Layer = DomainGrid::Layer;

std::vector<Index> near_layer(std::vector<Index> const& candidates, double const* coordinates,
                              Layer const& layer, double reach) {
  if (layer.offset == 0) return candidates;
  double const lowest = layer.lower - reach;
  double const highest = layer.upper + reach;
  std::vector<Index> near(candidates.size());
  std::size_t count = 0;
  for (Index const i : candidates) {  // without a branch, which would often be mispredicted
    near[count] = i;
    count += static_cast<std::size_t>(coordinates[i] >= lowest) &
             static_cast<std::size_t>(coordinates[i] <= highest);
  }
  near.resize(count);
  return near;
}

}  // namespace

GhostRoutes half_shell_routes(Particles const& owned, DomainGrid const& grid, Vec3d const& reach) {
  // Ownership comes from a quotient and the faces from a product, which may differ by rounding.
  Vec3d const padded = reach + 1e-14 * grid.box().edges;
  std::array<std::vector<Layer>, 3> layers;
  for (int axis = 0; axis < 3; ++axis) layers[axis] = grid.layers_within(axis, padded[axis]);
  auto const position = owned.read(column::position);
  auto const near = [&](std::vector<Index> const& candidates, int axis, Layer const& layer) {
    return near_layer(candidates, position.component(axis), layer, padded[axis]);
  };

  std::vector<Index> all(owned.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<Index> const none;
  GhostRoutes routes;
  std::set<int> senders;
  for (Layer const& x : layers[0]) {
    auto const near_x = near(x.offset <= 0 ? all : none, 0, x);
    for (Layer const& y : layers[1]) {
      auto const near_xy = near(x.offset < 0 || y.offset <= 0 ? near_x : none, 1, y);
      for (Layer const& z : layers[2]) {
        int const rank = grid.rank_at({x.coordinate, y.coordinate, z.coordinate});
        auto const side = std::array{x.offset, y.offset, z.offset} <=> std::array{0, 0, 0};
        if (std::is_gt(side)) senders.insert(rank);
        if (std::is_lt(side)) {
          routes.to[rank].push_back({near(near_xy, 2, z), {x.shift, y.shift, z.shift}});
        }
      }
    }
  }
  routes.from.assign(senders.begin(), senders.end());
  return routes;
}

}  // namespace doppio
