#include "host/subset.hpp"

#include "decomposition/halo.hpp"

#include <algorithm>
#include <utility>

namespace doppio::host {

void Subset::choose(Particles const& all, std::vector<Index> chosen) {
  originals = std::move(chosen);
  std::vector<ParticleId> ids(originals.size());
  std::ranges::transform(originals, ids.begin(), all.read(column::id));
  particles.keep({});
  particles.append(ids);
  copy_positions(all);
}

void Subset::copy_positions(Particles const& all) {
  auto const from = all.read(column::position);
  auto const to = particles.write(column::position);
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t k = 0; k < originals.size(); ++k) to(k, axis) = from(originals[k], axis);
  }
}

void Subset::reorder(std::vector<Index> order) {
  particles.keep(order);
  for (Index& place : order) place = originals[place];
  originals = std::move(order);
}

void Subset::connect(DomainGrid const& grid, double range, Communicator const& ranks) {
  connected_in = grid.box();
  halo.connect(particles, half_shell_routes(particles, grid, {range, range, range}), ranks);
}

void Subset::update_halo(Box const& box, Communicator const& ranks) {
  halo.move_images(box);
  halo.update(column::position, particles, ranks);
}

}  // namespace doppio::host
