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

Vec3i balanced_thread_grid(Vec3i const& rank_grid, int threads) {
  auto const cuts = [&](Vec3i const& grid) {
    return rank_grid.x * grid.x + rank_grid.y * grid.y + rank_grid.z * grid.z;
  };
  Vec3i best = balanced_rank_grid(threads);
  std::array counts{best.x, best.y, best.z};
  while (std::ranges::prev_permutation(counts).found) {
    Vec3i const other{counts[0], counts[1], counts[2]};
    if (cuts(other) < cuts(best)) best = other;
  }
  return best;
}

DomainGrid::DomainGrid(Box const& box, Vec3i const& shape, int rank, Vec3i const& threads)
    : box_(box), threads_(threads), rank_(rank) {
  int thread = rank % (threads.x * threads.y * threads.z);
  int process = rank / (threads.x * threads.y * threads.z);
  for (int axis = 2; axis >= 0; --axis) {
    shape_[axis] = shape[axis] * threads[axis];
    here_[axis] = process % shape[axis] * threads[axis] + thread % threads[axis];
    width_[axis] = box.edges[axis] / shape_[axis];
    process /= shape[axis];
    thread /= threads[axis];
  }
}

int DomainGrid::rank_at(Vec3i const& coordinates) const {
  int process = 0;
  int thread = 0;
  for (int axis = 0; axis < 3; ++axis) {
    process = process * (shape_[axis] / threads_[axis]) + coordinates[axis] / threads_[axis];
    thread = thread * threads_[axis] + coordinates[axis] % threads_[axis];
  }
  return process * threads_.x * threads_.y * threads_.z + thread;
}

int DomainGrid::owner(Vec3d const& position) const {
  Vec3i coordinates = here_;
  for (int axis = 0; axis < 3; ++axis) {
    if (shape_[axis] == 1) continue;
    int const tick = tick_of(position[axis], axis);
    std::vector<int> const& cuts = cuts_[axis];
    int& brick = coordinates[axis];
    if (cuts.empty()) brick = tick / ticks_per_brick;
    while (!cuts.empty() && tick < cuts[brick]) --brick;
    while (!cuts.empty() && tick >= cuts[brick + 1]) ++brick;
  }
  return coordinates == here_ ? rank_ : rank_at(coordinates);
}

std::int64_t DomainGrid::cut(int axis, int unwrapped) const {
  int const count = shape_[axis];
  int const brick = (unwrapped % count + count) % count;
  int const within = cuts_[axis].empty() ? brick * ticks_per_brick : cuts_[axis][brick];
  return std::int64_t{unwrapped - brick} * ticks_per_brick + within;
}

std::optional<DomainGrid::Layer> DomainGrid::layer(int axis, int offset) const {
  int const count = shape_[axis];
  int const unwrapped = here_[axis] + offset;
  int const coordinate = (unwrapped % count + count) % count;
  int const turns = (unwrapped - coordinate) / count;
  Layer layer{.offset = offset,
              .coordinate = coordinate,
              .lower = length_of(cut(axis, unwrapped), axis),
              .upper = length_of(cut(axis, unwrapped + 1), axis),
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
  // Gaps come from whole ticks, and so are the same from either side.
  int const own = here_[axis];
  auto const gap_above = [&](int offset) {
    return length_of(cut(axis, own + offset) - cut(axis, own + 1), axis) - rest;
  };
  auto const gap_below = [&](int offset) {
    return length_of(cut(axis, own) - cut(axis, own + offset + 1), axis) + rest;
  };
  int first = 0;
  while (gap_below(first - 1) < reach) --first;
  while (gap_below(first) >= reach) ++first;
  for (int offset = first; gap_above(offset) < reach; ++offset) {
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
  auto const along = [&](int axis) { return layers_within(axis, length_of(1, axis)); };
  for (Layer const& x : along(0)) {
    for (Layer const& y : along(1)) {
      for (Layer const& z : along(2)) {
        ranks.insert(rank_at({x.coordinate, y.coordinate, z.coordinate}));
      }
    }
  }
  ranks.erase(rank_);
  return {ranks.begin(), ranks.end()};
}

}  // namespace doppio
