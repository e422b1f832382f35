#include "analysis/pair_energy.hpp"

#include "base/error.hpp"
#include "engine/body.hpp"
#include "parallel/messages.hpp"

#include <algorithm>

namespace doppio {

double pair_energy_of(ParticleId id, State const& state, Communicator const& ranks) {
  struct Centre {
    Vec3d position;
    Quaternion orientation;
    int type;
    KeptProperties properties;
  };
  Bodies const bodies(state.particles);
  std::vector<Centre> own;
  if (Index const i = state.particles.find(id); i != not_found) {
    own.push_back({bodies[i].position, bodies[i].orientation(), bodies[i].type(),
                   KeptProperties(bodies[i].properties())});
  }
  std::vector<Centre> const found = on_all(own, ranks);
  if (found.empty()) fail(ErrorKind::invalid_state, "particle ", id, " does not exist");

  auto const& [position, orientation, type, properties] = found.front();
  PairMatrix const matrix(*state.pair_table);
  double energy = 0;
  for (Index i = 0; i < std::ssize(state.particles); ++i) {
    Body const other = bodies[i];
    if (other.id() == id || std::ranges::binary_search(state.particles.exclusions(i), id)) continue;
    energy += pair_energy(
        matrix.between_types(type, other.type()),
        state.box->minimum_image(position - other.position), orientation, other.orientation(),
        PropertyPair<KeptProperties const&, Properties>{properties, other.properties()});
  }
  ranks.sum(std::span(&energy, 1));
  return energy;
}

}  // namespace doppio
