#include "analysis/body_terms.hpp"

#include "analysis/near_pairs.hpp"
#include "decomposition/bond_partners.hpp"
#include "engine/body_links.hpp"
#include "engine/engine.hpp"
#include "engine/surroundings.hpp"

#include <algorithm>
#include <functional>

namespace doppio {
namespace {

int molecule_of(Body const& body) { return body.columns.molecule.value_or(body.row, 0); }

void add_rotation(Particles const& particles, Measurement& own) {
  Bodies const bodies(particles);
  for (Index i = 0; i < std::ssize(particles); ++i) {
    Body const body = bodies[i];
    if (body.is_site() || !body.can_turn()) continue;
    own[Measurement::rotation_term][0] +=
        0.5 * dot(body.inertia(), times(body.spin(), body.spin()));
  }
}

void add_constraints(State const& state, Measurement& own, FaultLog& faults) {
  HostSurroundings holder;
  Surroundings const& around = holder.of(state);
  Laws const laws(*state.dynamics, *state.box, *state.clock);
  Bodies const bodies(state.particles);
  for (Index i = 0; i < std::ssize(state.particles); ++i) {
    Body const body = bodies[i];
    own[Measurement::field_term][0] += around.field(body, laws).energy;
    for (Surface const& surface : state.constraints->surfaces) {
      Contact const contact = around.contact(surface, body, laws);
      if (contact.violates)
        faults.report(
            {.kind = FaultKind::inside_surface, .particle = body.id(), .bond = surface.place});
      if (contact.energy == 0) continue;
      auto const term = own.term_of_types(body.type(), surface.type, molecule_of(body) == 0);
      own[term][0] += contact.energy;
    }
  }
}

void add_ellipsoids(State const& state, Communicator const& ranks, Measurement& own) {
  PairMatrix const matrix(*state.pair_table);
  for_each_near_pair(
      state, ranks, matrix.longest_range_of<GayBerne>(), {}, [&](NearPair const& pair) {
        auto const& [a, b, separation, is_excluded] = pair;
        auto const* const formula = matrix.between_types(a.type(), b.type()).find<GayBerne>();
        if (formula == nullptr || is_excluded) return;
        auto const value = oriented_pair(*formula, separation, a.orientation().director(),
                                         b.orientation().director());
        auto const term = own.term_of_types(a.type(), b.type(), molecule_of(a) == molecule_of(b));
        own.add(term, value.energy, separation, value.force);
      });
}

void add_sites(State const& state, Communicator const& ranks, Measurement& own) {
  Particles const& particles = state.particles;
  DomainGrid const grid(*state.box, state.list_settings->rank_grid, ranks.rank());
  Ghosts partners;
  partners.connect(particles, bond_partner_routes(particles, grid, ranks), ranks);
  partners.update(column::orientation, particles, ranks);
  Bodies const here(particles);
  References const references(particles, partners.particles());
  for (Index i = 0; i < std::ssize(particles); ++i) {
    Body const site = here[i];
    if (!site.follows_another()) continue;
    if (auto const reference = references.of(site)) {
      own.add(Measurement::site_term, 0, -site.force(), site_arm(site, *reference));
    }
  }
}

}  // namespace

std::optional<Fault> add_body_terms(State const& state, Communicator const& ranks,
                                    Measurement& measurement) {
  bool const is_energy = measurement.quantity() == Quantity::energy;
  bool const has_rotation = is_energy && state.particles.has(column::rotation.id);
  bool const has_constraints = is_energy && !state.constraints->empty();
  bool const has_ellipsoids = state.pair_table->has<GayBerne>();
  bool const has_sites = !is_energy && state.particles.has(column::site_reference.id) &&
                         state.dynamics->site_rule != SiteRule::nothing;
  if (!has_rotation && !has_constraints && !has_ellipsoids && !has_sites) return std::nullopt;

  Measurement own = measurement;
  std::ranges::fill(own.values(), 0);
  FaultLog faults;
  if (has_rotation) add_rotation(state.particles, own);
  if (has_constraints) add_constraints(state, own, faults);
  if (has_ellipsoids) add_ellipsoids(state, ranks, own);
  if (has_sites) add_sites(state, ranks, own);
  ranks.sum(own.values());
  std::ranges::transform(measurement.values(), own.values(), measurement.values().begin(),
                         std::plus());
  return lowest_of_all(faults, ranks);
}

double distance_from_surface(State const& state, Communicator const& ranks, std::size_t surface) {
  HostSurroundings holder;
  Surroundings const& around = holder.of(state);
  Laws const laws(*state.dynamics, *state.box, *state.clock);
  Bodies const bodies(state.particles);
  double least = HUGE_VAL;
  for (Index i = 0; i < std::ssize(state.particles); ++i) {
    least = std::min(least, around.contact(around.surfaces[surface], bodies[i], laws).distance);
  }
  return ranks.min(least);
}

}  // namespace doppio
