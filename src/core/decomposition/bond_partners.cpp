#include "decomposition/bond_partners.hpp"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

namespace doppio {
namespace {

std::vector<ParticleId> absent_members(Particles const& owned) {
  std::vector<ParticleId> absent;
  IdIndex const& index = owned.index();
  owned.for_each_link([&](Index /*i*/, ParticleId other) {
    if (index.find(other) == not_found) absent.push_back(other);
  });
  std::ranges::sort(absent);
  absent.erase(std::ranges::unique(absent).begin(), absent.end());
  return absent;
}

/// Asks `peers` for the `wanted` particles, answers their questions, and says whether all were
/// found.
bool ask(std::vector<int> const& peers, std::span<ParticleId const> wanted, Particles const& owned,
         Communicator const& ranks, GhostRoutes& routes) {
  Bytes question;
  append_list(question, wanted);
  std::vector<Communicator::Parcel> parcels;
  parcels.reserve(peers.size());
  for (int const peer : peers) parcels.push_back({peer, question});
  auto const questions = ranks.exchange(std::move(parcels), peers);

  routes = {.to = {}, .from = peers};
  std::int64_t offered = 0;
  for (std::size_t k = 0; k < peers.size(); ++k) {
    GhostRoutes::Batch batch;
    for (ParticleId const id : ByteReader(questions[k]).read_list<ParticleId>()) {
      if (Index const i = owned.find(id); i != not_found) batch.particles.push_back(i);
    }
    offered += std::ssize(batch.particles);
    routes.to[peers[k]].push_back(std::move(batch));
  }
  return ranks.sum(std::ssize(wanted) - offered) == 0;
}

}  // namespace

GhostRoutes bond_partner_routes(Particles const& owned, DomainGrid const& grid,
                                Communicator const& ranks) {
  GhostRoutes routes;
  if (ranks.size() == 1 || !owned.has_links()) return routes;
  auto const wanted = absent_members(owned);
  if (!ask(grid.adjacent_ranks(), wanted, owned, ranks, routes)) {
    ask(ranks.others(), wanted, owned, ranks, routes);  // what is still missing does not exist
  }
  return routes;
}

}  // namespace doppio
