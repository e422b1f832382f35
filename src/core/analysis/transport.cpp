#include "analysis/transport.hpp"

#include "analysis/id_order.hpp"
#include "analysis/near_pairs.hpp"
#include "parallel/messages.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace doppio {
namespace {

/// Calls `visit(flux, weight, one, other)` for both orders of each pair that a flux joins, where
/// `one` does not keep its concentration constant.
template <class Visit>
void for_each_exchange(Species const& species, State const& state, Communicator const& ranks,
                       Visit visit) {
  if (species.fluxes.empty()) return;
  double const range = std::ranges::max(species.fluxes, {}, &Flux::cutoff).cutoff;
  for_each_near_pair(state, ranks, range, species.carriers, [&](NearPair const& pair) {
    double const r = norm(pair.separation);
    auto const act_on = [&](Body const& one, Body const& other, Flux const& flux) {
      if (species.rule().carrier(one.type()) == Carrier::changing)
        visit(flux, flux.weight(r), one, other);
    };
    for (Flux const& flux : species.fluxes) {
      if (r >= flux.cutoff || !flux.joins(pair.first.type(), pair.second.type())) continue;
      act_on(pair.first, pair.second, flux);
      act_on(pair.second, pair.first, flux);
    }
  });
}

/// The highest rate at which a particle can lose a species through fluxes, per concentration.
double fastest_drain(Species const& species, State const& state, Communicator const& ranks) {
  std::unordered_map<ParticleId, double> drains;
  for_each_exchange(species, state, ranks,
                    [&](Flux const& flux, double weight, Body const& one, Body const& /*other*/) {
                      drains[one.id()] += weight * flux.drain(one.type());
                    });
  struct Share {
    ParticleId id;
    double drain;
  };
  std::vector<std::vector<Share>> by_rank(ranks.size());
  for (auto const& [id, drain] : drains) by_rank[id % ranks.size()].push_back({id, drain});
  drains.clear();
  double fastest = 0;
  for (Share const& share : dealt(std::move(by_rank), ranks))
    fastest = std::max(fastest, drains[share.id] += share.drain);
  return ranks.max(fastest);
}

}  // namespace

double substeps_needed(State const& state, Communicator const& ranks) {
  double fastest = 0;
  for (Species const& species : state.transport->species)
    fastest = std::max(fastest, species.decay + fastest_drain(species, state, ranks));
  return std::floor(fastest * state.dynamics->time_step) + 1;
}

sparse::Matrix fick_matrix(Species const& species, State const& state, Communicator const& ranks) {
  std::vector<sparse::Entry> entries;
  for_each_exchange(species, state, ranks,
                    [&](Flux const& flux, double weight, Body const& one, Body const& other) {
                      if (flux.kind != FluxKind::fick) return;
                      entries.push_back({one.id(), other.id(), {weight}});
                      entries.push_back({one.id(), one.id(), {-weight}});
                    });
  return matrix_by_ids(std::move(entries), state.particles, ranks);
}

}  // namespace doppio
