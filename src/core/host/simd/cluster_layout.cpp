#include "host/simd/cluster_layout.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace doppio::host {
namespace {

// In units of the range, which is longer than the skin. Particles of clusters that are near each
// other differ by at most two extents, a range and a skin. That is 6 along x, where the dummies are
// parked 8 away; and 10 along z, which a period of 16 cannot turn into less than 6.
constexpr double tallest_cluster = 4;
constexpr double shortest_period = 16;
static_assert(2 * ColumnGrid::widest + 3 < shortest_period / 2);
/// The search needs the square and the cube of the range, which must not underflow.
constexpr double shortest_range = 1e-90;
static_assert(limits::interacting_types <= UINT16_MAX);

struct Membership {
  std::vector<Index> interacting, inert;
};

Membership split_by_class(Particles const& particles, PairMatrix const& matrix) {
  auto const type = particles.read(column::type);
  Membership members;
  if (!type) {
    auto& all = matrix.class_of(0) == matrix.inert() ? members.inert : members.interacting;
    all.resize(particles.size());
    std::iota(all.begin(), all.end(), 0);
    return members;
  }
  for (Index i = 0; i < std::ssize(particles); ++i) {
    (matrix.class_of(type(i)) == matrix.inert() ? members.inert : members.interacting).push_back(i);
  }
  return members;
}

template <class T> T& grow_by_one(AlignedArray<T>& array) {
  array.resize(array.size() + 1);
  return array[array.size() - 1];
}

}  // namespace

std::vector<Index> ClusterLayout::sort(Particles const& owned, PairMatrix const& matrix,
                                       double range) {
  range = std::max(range, shortest_range);
  range_ = range;
  period_ = std::exp2(std::ceil(std::log2(shortest_period * range)));
  auto const members = split_by_class(owned, matrix);
  grid_ = ColumnGrid(owned, members.interacting, range, cluster_size);
  auto [order, columns] = sort_into_columns(grid_, owned, members.interacting);
  owned_columns_ = std::move(columns);

  auto const rest = sort_into_columns(grid_, owned, members.inert).order;
  order.insert(order.end(), rest.begin(), rest.end());
  return std::move(order);
}

void ClusterLayout::arrange(Particles const& owned, Particles const& halo,
                            PairMatrix const& matrix) {
  owned_particles_ = owned.size();
  slots_.assign(owned.size() + halo.size(), not_found);
  stacks_.clear();
  built_at_.resize(0);
  bottoms_.resize(0);
  tops_.resize(0);

  std::vector<Index> members;
  for (auto const& [cell, begin, end] : owned_columns_) {
    members.resize(end - begin);
    std::iota(members.begin(), members.end(), begin);
    add_stack(owned, cell, members, slots_.data());
  }
  owned_stacks_ = stacks_.size();
  Index const interacting = owned_columns_.empty() ? 0 : owned_columns_.back().end;
  firsts_.assign(built_at_.size() + 1, interacting);
  for (Index i = interacting; i-- > 0;) firsts_[slots_[i] / cluster_size] = i;

  auto const ghosts = sort_into_columns(grid_, halo, split_by_class(halo, matrix).interacting);
  for (auto const& [cell, begin, end] : ghosts.columns) {
    add_stack(halo, cell, std::span(ghosts.order).subspan(begin, end - begin),
              slots_.data() + owned.size());
  }
  std::ranges::replace(slots_, not_found, clusters() * cluster_size);
  grow_by_one(built_at_) = {};

  classes_.assign(built_at_.size() * cluster_size, 0);
  if (matrix.classes() == 1) return;
  add_classes(owned, matrix, slots_.data());
  add_classes(halo, matrix, slots_.data() + owned.size());
}

void ClusterLayout::add_stack(Particles const& particles, ColumnGrid::Cell const& cell,
                              std::span<Index const> members, Index* slots) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  auto const position = particles.read(column::position);
  Stack stack{.cell = cell,
              .begin = clusters(),
              .heights = static_cast<Index>(tops_.size()),
              .low = {infinity, infinity},
              .high = {-infinity, -infinity}};
  while (!members.empty()) {
    Vec3d const first = position.vector(members.front());
    int count = static_cast<int>(std::min<std::size_t>(cluster_size, members.size()));
    while (position(members[count - 1], 2) - first.z > tallest_cluster * range_) --count;

    Index const first_slot = clusters() * cluster_size;
    ClusterOf<double>& cluster = grow_by_one(built_at_);
    for (int k = 0; k < count; ++k) {
      slots[members[k]] = first_slot + k;
      for (int axis = 0; axis < 3; ++axis) cluster[axis][k] = position(members[k], axis);
      for (int axis = 0; axis < 2; ++axis) {
        stack.low[axis] = std::min(stack.low[axis], cluster[axis][k]);
        stack.high[axis] = std::max(stack.high[axis], cluster[axis][k]);
      }
    }
    for (int k = count; k < cluster_size; ++k) {
      cluster[0][k] = first.x + period_ / 2;
      cluster[1][k] = first.y;
      cluster[2][k] = first.z;
    }
    grow_by_one(bottoms_) = first.z;
    grow_by_one(tops_) = cluster[2][count - 1];
    members = members.subspan(count);
  }
  grow_by_one(bottoms_) = infinity;
  grow_by_one(tops_) = infinity;
  stack.end = clusters();
  stacks_.push_back(stack);
}

void ClusterLayout::add_classes(Particles const& particles, PairMatrix const& matrix,
                                Index const* slots) {
  auto const type = particles.read(column::type);
  for (std::size_t i = 0; i < particles.size(); ++i) {
    int const type_class = matrix.class_of(type.value_or(i, 0));
    if (type_class != matrix.inert()) classes_[slots[i]] = type_class;
  }
}

}  // namespace doppio::host
