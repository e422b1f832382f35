#include "decomposition/migration.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

namespace doppio {

void fold_positions(Particles& particles, Box const& box, FaultLog& faults) {
  auto const position = particles.write(column::position);
  auto const image = particles.write(column::image);
  for (std::size_t i = 0; box.shear.active && i < particles.size(); ++i) {
    position.set(i, box.unsheared(position.vector(i)));
  }
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t i = 0, end = particles.size(); i < end; ++i) {
      auto const [inside, turns] = box.fold(position(i, axis), axis);
      if (turns == 0 && inside == position(i, axis)) continue;
      position(i, axis) = inside;
      double const total = image(i, axis) + turns;
      if (std::abs(total) <= limits::boxes_from_origin) {
        image(i, axis) = static_cast<std::int32_t>(total);
      } else {
        faults.report({.kind = FaultKind::runaway, .particle = particles.read(column::id)(i)});
      }
    }
  }
}

void migrate(Particles& particles, DomainGrid const& grid, Communicator const& ranks) {
  if (ranks.size() == 1) return;
  std::map<int, std::vector<Index>> leaving;
  auto const position = particles.read(column::position);
  for (Index i = 0; i < std::ssize(particles); ++i) {
    int const owner = grid.owner(position.vector(i));
    if (owner != ranks.rank()) leaving[owner].push_back(i);
  }

  std::vector<int> peers = grid.adjacent_ranks();
  bool const jumped = std::ranges::any_of(
      leaving, [&](auto const& group) { return !std::ranges::binary_search(peers, group.first); });
  if (ranks.any(jumped)) peers = ranks.others();

  std::vector<Communicator::Parcel> parcels;
  std::vector<Index> gone;
  for (int const peer : peers) {
    auto const& indices = leaving[peer];
    parcels.push_back({peer, particles.pack(indices, Particles::Cargo::everything)});
    gone.insert(gone.end(), indices.begin(), indices.end());
  }
  // From the back, so that the particle that fills a gap is one that stays.
  std::ranges::sort(gone, std::greater());
  for (Index const i : gone) particles.remove(i);
  for (Bytes const& arrivals : ranks.exchange(std::move(parcels), peers)) {
    particles.unpack(arrivals);
  }
}

}  // namespace doppio
