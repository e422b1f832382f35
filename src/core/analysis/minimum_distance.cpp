#include "analysis/minimum_distance.hpp"

#include "analysis/near_pairs.hpp"
#include "decomposition/domain_grid.hpp"
#include "decomposition/ghosts.hpp"
#include "decomposition/halo.hpp"
#include "neighbors/kd_tree.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace doppio {
namespace {

using Points = std::vector<KdTree::Point>;

Points points_of(Particles const& particles, TypeSet const& types) {
  auto const position = particles.read(column::position);
  auto const id = particles.read(column::id);
  auto const type = particles.read(column::type);
  Points points;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    if (types.contains(type.value_or(i, 0))) points.push_back({position.vector(i), id(i)});
  }
  return points;
}

double nearest2(KdTree const& tree, Points const& queries, double bound2) {
  for (auto const& query : queries) bound2 = tree.nearest2(query, bound2);
  return bound2;
}

}  // namespace

double minimum_distance(State const& state, Communicator const& ranks, TypeFilter const& first,
                        TypeFilter const& second) {
  TypeSet const first_types(first);
  TypeSet const second_types(second);
  DomainGrid const grid(*state.box, state.list_settings->rank_grid, ranks.rank());
  Particles const owned =
      settled_copy(state, ranks, first_types, second_types, Particles::Cargo::halo_columns);

  // The nearest pair inside a domain bounds the halo that a nearer one across a face would need.
  Points const firsts = points_of(owned, first_types);
  KdTree const seconds(points_of(owned, second_types));
  double best2 = ranks.min(nearest2(seconds, firsts, std::numeric_limits<double>::infinity()));

  Vec3d reach;
  for (int axis = 0; axis < 3; ++axis) {
    reach[axis] = std::sqrt(best2);
    if (state.box->periodic[axis]) reach[axis] = std::min(reach[axis], state.box->edges[axis] / 2);
  }
  Ghosts halo;
  halo.connect(owned, half_shell_routes(owned, grid, reach), ranks);
  best2 = nearest2(seconds, points_of(halo.particles(), first_types), best2);
  if (first != second) {
    best2 = nearest2(KdTree(firsts), points_of(halo.particles(), second_types), best2);
  }
  return std::sqrt(ranks.min(best2));
}

}  // namespace doppio
