#include "analysis/pair_queries.hpp"

#include "analysis/near_pairs.hpp"
#include "parallel/messages.hpp"

#include <algorithm>

namespace doppio {
namespace {

template <class T>
std::vector<T> sorted_on_root(std::vector<T> const& own, Communicator const& ranks) {
  std::vector<T> all = on_root(own, ranks);
  std::ranges::sort(all);
  return all;
}

}  // namespace

std::vector<std::array<ParticleId, 2>> pairs_within(State const& state, Communicator const& ranks,
                                                    double distance, TypeFilter const& types) {
  std::vector<std::array<ParticleId, 2>> pairs;
  auto const keep = [&](NearPair const& pair) {
    pairs.push_back({pair.first.id(), pair.second.id()});
    std::ranges::sort(pairs.back());
  };
  // The ids, and their copy for the script, in which they are twice as wide.
  constexpr double bytes_per_pair = 3 * sizeof(std::array<ParticleId, 2>);
  for_each_near_pair(state, ranks, distance, types, keep, bytes_per_pair);
  return sorted_on_root(pairs, ranks);
}

std::vector<ParticleId> particles_within(State const& state, Communicator const& ranks,
                                         Vec3d const& centre, double distance) {
  auto const position = state.particles.read(column::position);
  auto const id = state.particles.read(column::id);
  std::vector<ParticleId> near;
  for (std::size_t i = 0; i < state.particles.size(); ++i) {
    if (norm(state.box->minimum_image(position.vector(i) - centre)) < distance)
      near.push_back(id(i));
  }
  return sorted_on_root(near, ranks);
}

}  // namespace doppio
