#include "host/species_transport.hpp"

#include "engine/crowding.hpp"
#include "engine/engine.hpp"
#include "host/reductions.hpp"
#include "neighbors/cell_grid.hpp"

#include <algorithm>

namespace doppio::host {
namespace {

// The columns of the copy in which values go to the ghosts, and come back from them.
constexpr Column<double> outgoing = column::species(0);
constexpr Column<double> returning = column::species(1);

}  // namespace

void SpeciesTransport::rebuild(DomainGrid const& grid, std::optional<double> of_others) {
  skin_.reset();
  std::vector<Species> const& species = state_.transport->species;
  roles_.assign(species.size(), {});
  if (species.empty()) return;

  auto const type = state_.particles.read(column::type);
  std::vector<Index> chosen;
  for (Index i = 0; i < std::ssize(state_.particles); ++i) {
    auto const role = [&](Species const& one) { return one.rule().carrier(type.value_or(i, 0)); };
    if (std::ranges::count(species, Carrier::none, role) == std::ssize(species)) continue;
    chosen.push_back(i);
    for (std::size_t slot = 0; slot < species.size(); ++slot)
      roles_[slot].push_back(role(species[slot]));
  }
  carriers_.choose(state_.particles, std::move(chosen));
  double const cutoff = state_.transport->longest_range();
  if (cutoff == 0) return;

  carriers_.copy(column::type, state_.particles);
  carriers_.particles.copy(column::position, built_at_);
  skin_ = of_others ? *of_others : usable_skin(state_, 0.3 * cutoff);
  carriers_.connect(grid, cutoff + skin(), ranks_);
  auto const cutoff_of = [&](int a, int b) {
    double longest = 0;
    for (Species const& one : species) {
      for (Flux const& flux : one.fluxes) {
        if (std::minmax(a, b) == std::minmax(flux.from, flux.to))
          longest = std::max(longest, flux.cutoff);
      }
    }
    return longest;
  };
  check_crowding(
      {carriers_.particles, &carriers_.halo.particles(), PlannedList::singly, skin(), cutoff_of},
      state_, ranks_);
  ranks_.fail_together([&] { list_pairs(); });
}

void SpeciesTransport::list_pairs() {
  std::vector<Species> const& species = state_.transport->species;
  pairs_.resize(species.size());
  for (std::size_t slot = 0; slot < species.size(); ++slot) {
    pairs_[slot].resize(species[slot].fluxes.size());
    for (auto& list : pairs_[slot]) list.clear();
  }
  auto const points = joined_positions(carriers_.particles, carriers_.halo.particles());
  auto const owned = static_cast<Index>(carriers_.particles.size());
  auto const own_types = carriers_.particles.read(column::type);
  auto const ghost_types = carriers_.halo.particles().read(column::type);
  auto const offer = [&](Index i, Index j, double r) {
    std::pair const types(own_types(i), j < owned ? own_types(j) : ghost_types(j - owned));
    for (std::size_t slot = 0; slot < species.size(); ++slot) {
      auto list = pairs_[slot].begin();
      for (Flux const& flux : species[slot].fluxes) {
        if (r < flux.cutoff + skin()) {
          if (types == std::pair(flux.from, flux.to)) {
            list->push_back({i, j});
          } else if (types == std::pair(flux.to, flux.from)) {
            list->push_back({j, i});
          }
        }
        ++list;
      }
    }
  };
  double const range = state_.transport->longest_range() + skin();
  CellGrid const cells(points, range);
  for (Index i = 0; i < owned; ++i) {
    cells.for_each_near(points[i], [&](Index j) {
      double const r2 = norm2(points[i] - points[j]);
      if (j > i && r2 < range * range) offer(i, j, std::sqrt(r2));
    });
  }
}

double SpeciesTransport::track() {
  carriers_.copy_positions(state_.particles);
  return farthest_move(carriers_.particles, built_at_) +
         state_.box->image_drift(carriers_.connected_in);
}

void SpeciesTransport::weigh_pairs(std::size_t slot, std::vector<Vec3d> const& positions) {
  std::vector<Flux> const& fluxes = state_.transport->species[slot].fluxes;
  links_.resize(fluxes.size());
  for (std::size_t k = 0; k < fluxes.size(); ++k) {
    Flux const flux = fluxes[k];
    links_[k].clear();
    for (auto const [a, b] : pairs_[slot][k]) {
      double const r2 = norm2(positions[a] - positions[b]);
      if (r2 < flux.cutoff * flux.cutoff) links_[k].push_back({a, b, flux.weight(std::sqrt(r2))});
    }
  }
}

void SpeciesTransport::sum_gains(Species const& species, std::vector<double>& concentrations) {
  std::size_t const owned = carriers_.particles.size();
  gains_.assign(owned, 0);
  if (species.fluxes.empty()) return;
  std::size_t const ghosts = carriers_.halo.particles().size();
  std::copy_n(concentrations.begin(), owned, carriers_.particles.write(outgoing).data);
  carriers_.halo.update(outgoing, carriers_.particles, ranks_);
  concentrations.resize(owned + ghosts);
  std::copy_n(carriers_.halo.particles().read(outgoing).data, ghosts,
              concentrations.data() + owned);

  gains_.resize(owned + ghosts);
  for (std::size_t k = 0; k < links_.size(); ++k) {
    Flux const flux = species.fluxes[k];
    for (auto const& [a, b, weight] : links_[k]) {
      double const rate = weight * flux.rate(concentrations[a], concentrations[b]);
      gains_[a] -= rate;
      gains_[b] += rate;
    }
  }
  std::copy_n(gains_.data(), owned, carriers_.particles.write(returning).data);
  std::copy_n(gains_.data() + owned, ghosts, carriers_.halo.particles().write(returning).data);
  carriers_.halo.return_sums(returning, carriers_.particles, ranks_);
  std::copy_n(carriers_.particles.read(returning).data, owned, gains_.data());
}

bool SpeciesTransport::evolve(std::size_t slot, std::vector<double>& concentrations,
                              FaultLog& faults) {
  Species const& species = state_.transport->species[slot];
  SpeciesRule const rule = species.rule();
  int const substeps = state_.transport->substeps;
  double const time = state_.dynamics->time_step / substeps;
  bool is_possible = true;
  for (int substep = 0; substep < substeps; ++substep) {
    sum_gains(species, concentrations);
    for (std::size_t k = 0; k < carriers_.particles.size(); ++k) {
      if (roles_[slot][k] != Carrier::changing) continue;
      concentrations[k] = rule.after(time, concentrations[k], gains_[k]);
      if (SpeciesRule::is_possible(concentrations[k])) continue;
      is_possible = false;
      faults.report({.kind = FaultKind::depleted_species,
                     .particle = carriers_.particles.read(column::id)(k),
                     .bond = static_cast<int>(slot)});
    }
  }
  return is_possible;
}

void SpeciesTransport::step(FaultLog& faults) {
  Particles& particles = state_.particles;
  std::vector<Species> const& species = state_.transport->species;
  std::vector<Vec3d> positions;
  if (any()) {
    carriers_.copy_positions(state_.particles);
    carriers_.update_halo(*state_.box, ranks_);
    positions = joined_positions(carriers_.particles, carriers_.halo.particles());
  }
  auto const store = [&](std::size_t slot, std::vector<double> const& concentrations) {
    auto const stored = particles.write(column::species(slot));
    for (std::size_t k = 0; k < carriers_.originals.size(); ++k) {
      if (roles_[slot][k] != Carrier::none) stored(carriers_.originals[k]) = concentrations[k];
    }
  };

  auto const crossings = particles.read(column::crossings);
  Faces const& faces = state_.dynamics->faces;
  std::vector<std::vector<double>> results(species.size(),
                                           std::vector<double>(carriers_.originals.size()));
  bool is_possible = true;
  for (std::size_t slot = 0; slot < species.size(); ++slot) {
    SpeciesRule const rule = species[slot].rule();
    auto const stored = particles.read(column::species(slot));
    for (std::size_t k = 0; k < carriers_.originals.size(); ++k) {
      Index const i = carriers_.originals[k];
      results[slot][k] = rule.start(stored(i), roles_[slot][k],
                                    crossings && faces.reset_after(crossings.vector(i)));
    }
    store(slot, results[slot]);
    weigh_pairs(slot, positions);
    is_possible = evolve(slot, results[slot], faults) && is_possible;
  }
  for (int axis = 0; crossings && axis < 3; ++axis)
    std::fill_n(particles.write(column::crossings).component(axis), particles.size(), 0);
  if (ranks_.any(!is_possible)) return;
  for (std::size_t slot = 0; slot < species.size(); ++slot) store(slot, results[slot]);
}

}  // namespace doppio::host
