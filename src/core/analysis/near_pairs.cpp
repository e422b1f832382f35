#include "analysis/near_pairs.hpp"

#include "base/ordering.hpp"
#include "decomposition/halo.hpp"
#include "decomposition/migration.hpp"
#include "engine/crowding.hpp"
#include "neighbors/cell_grid.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace doppio {

Particles settled_copy(State const& state, Communicator const& ranks, TypeSet const& first,
                       TypeSet const& second, Particles::Cargo cargo) {
  auto const type = state.particles.read(column::type);
  std::vector<Index> chosen;
  for (Index i = 0; i < std::ssize(state.particles); ++i) {
    int const own = type.value_or(i, 0);
    if (first.contains(own) || second.contains(own)) chosen.push_back(i);
  }
  Particles copy;
  // All ranks must have the same columns, also one that is left without particles.
  for_each_column([&](auto column) {
    bool const travels = cargo == Particles::Cargo::everything || column.info().in_halo;
    if (travels && state.particles.has(column.id)) copy.write(column);
  });
  copy.unpack(state.particles.pack(chosen, cargo));
  FaultLog image_counts_do_not_matter;
  fold_positions(copy, *state.box, image_counts_do_not_matter);
  migrate(copy, {*state.box, state.list_settings->rank_grid, ranks.rank()}, ranks);
  return copy;
}

namespace {

/// A half shell, or all particles if that would reach beyond half an edge.
Ghosts ghosts_within(double distance, Particles const& owned, State const& state,
                     Communicator const& ranks) {
  Ghosts ghosts;
  if (distance <= state.box->unique_range()) {
    DomainGrid const grid(*state.box, state.list_settings->rank_grid, ranks.rank());
    ghosts.connect(owned, half_shell_routes(owned, grid, {distance, distance, distance}), ranks);
  } else {
    std::vector<Index> all(owned.size());
    std::iota(all.begin(), all.end(), 0);
    ghosts.connect(owned, GhostRoutes::to_all(all, ranks), ranks);
  }
  for (auto const column : {column::velocity, column::orientation})
    ghosts.update(column, owned, ranks);
  return ghosts;
}

/// `ghosts` are those of `ghosts_within`.
void check_pair_memory(double distance, double bytes_per_pair, Particles const& owned,
                       Particles const& ghosts, State const& state, Communicator const& ranks) {
  if (bytes_per_pair == 0) return;
  auto const cutoff = [&](int, int) { return distance; };
  if (distance <= state.box->unique_range()) {
    check_crowding({owned, &ghosts, bytes_per_pair, 0, cutoff}, state, ranks);
  } else {
    // Every rank has ghosts of all, and its share of their pairs.
    check_crowding({ghosts, nullptr, bytes_per_pair / ranks.size(), 0, cutoff}, state, ranks);
  }
}

}  // namespace

void for_each_near_pair(State const& state, Communicator const& ranks, double distance,
                        TypeFilter const& types, std::function<void(NearPair const&)> const& visit,
                        double bytes_per_pair) {
  if (distance <= 0) return;
  Box const& box = *state.box;
  TypeSet const chosen(types);
  Particles const owned = settled_copy(state, ranks, chosen, chosen, Particles::Cargo::everything);
  auto const count = static_cast<Index>(owned.size());

  bool const has_one_image = distance <= box.unique_range();
  Ghosts const ghosts = ghosts_within(distance, owned, state, ranks);
  check_pair_memory(distance, bytes_per_pair, owned, ghosts.particles(), state, ranks);

  Bodies const here(owned);
  Bodies const copies(ghosts.particles());
  auto const consider = [&](Body const& a, Body const& b, Vec3d const& separation) {
    if (norm2(separation) >= distance * distance) return;
    visit({a, b, separation, std::ranges::binary_search(owned.exclusions(a.row), b.id())});
  };
  auto const search_cells = [&] {
    auto const points = joined_positions(owned, ghosts.particles());
    CellGrid const cells(points, distance);
    // Scattered points are several times faster to search in this order, for the caches.
    auto const cell_of = [&](Index i) { return CellGrid::cell_of(points[i], distance); };
    for (Index const i : ordered_by(owned.size(), cell_of)) {
      cells.for_each_near(points[i], [&](Index j) {
        if (j > i)
          consider(here[i], j < count ? here[j] : copies[j - count], points[i] - points[j]);
      });
    }
  };
  auto const search_all = [&] {
    for (Index i = 0; i < count; ++i) {
      for (Index j = 0; j < std::ssize(ghosts.particles()); ++j) {
        Body const a = here[i];
        Body const b = copies[j];
        if (a.id() < b.id()) consider(a, b, box.minimum_image(a.position - b.position));
      }
    }
  };
  ranks.fail_together([&] { has_one_image ? search_cells() : search_all(); });
}

}  // namespace doppio
