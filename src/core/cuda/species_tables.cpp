#include "cuda/species_tables.hpp"

#include <vector>

namespace doppio::cuda {

void SpeciesTables::lay_out(Transport const& transport, PairMatrix const& matrix,
                            std::size_t particles) {
  arena_.clear();
  std::vector<DeviceSpecies> all;
  for (Species const& species : transport.species) {
    std::vector<Flux> fluxes = species.fluxes;
    for (Flux& flux : fluxes) {
      flux.from = matrix.class_of(flux.from);
      flux.to = matrix.class_of(flux.to);
    }
    SpeciesRule rule = species.rule();
    rule.carriers = arena_.keep(species.carriers);
    all.push_back({rule, arena_.keep(fluxes), static_cast<int>(fluxes.size())});
  }
  species_ = arena_.keep(all);
  stride_ = particles;
  sides_.resize(2 * all.size() * stride_);
}

TransportState SpeciesTables::view(State const& state, ParticleMirror const& particles) const {
  TransportState view{.species = species_,
                      .count = static_cast<int>(state.transport->species.size()),
                      .present = {sides_.data(), stride_},
                      .next = {sides_.data() + sides_.size() / 2, stride_},
                      .substep = state.dynamics->time_step / state.transport->substeps};
  for (int slot = 0; slot < view.count; ++slot)
    view.by_home[slot] = particles.by_home(column::species(slot)).data;
  return view;
}

}  // namespace doppio::cuda
