#include "cuda/kernels/transport.hpp"

#include "cuda/kernels/body_thread.cuh"
#include "cuda/kernels/row.cuh"

namespace doppio::cuda {
namespace {

/// One species on one particle.
struct SpeciesThread : BodyThread {
  int slot = blockIdx.y;
  Index home = not_found;
  Carrier role = Carrier::none;

  __device__ SpeciesThread(DeviceState const& state, BodyState const& bodies,
                           TransportState const& transport)
      : BodyThread(state, bodies) {
    if (is_halted || !is_owned) return;
    home = state.sorted.home[i];
    role = transport.species[slot].rule.carrier(bodies.columns.type.value_or(home, 0));
  }
};

__global__ void load_species(__grid_constant__ DeviceState const state,
                             __grid_constant__ BodyState const bodies,
                             __grid_constant__ TransportState const transport) {
  SpeciesThread const thread(state, bodies, transport);
  if (thread.role == Carrier::none) return;
  auto const crossings = bodies.columns.crossings;
  double& stored = transport.by_home[thread.slot][thread.home];
  stored = transport.species[thread.slot].rule.start(
      stored, thread.role,
      crossings && bodies.laws.faces.reset_after(crossings.vector(thread.home)));
  transport.present(thread.i, thread.slot) = stored;
}

__device__ double gain_of(DeviceState const& state, BodyState const& bodies,
                          SpeciesThread const& thread, DeviceSpecies const& species,
                          double const* concentrations) {
  Viewpoint<double> const view(state, thread.side, thread.i);
  double const own = concentrations[thread.i];
  double gain = 0;
  for (int k = 0; k < species.flux_count; ++k) {
    Flux const flux = species.fluxes[k];
    bool const gives = view.type_class() == flux.from;
    if (!gives && view.type_class() != flux.to) continue;
    auto const exchange = [&](Index j) {
      auto const [separation, type_class] = view(j);
      double const r2 = norm2(separation);
      if (type_class != (gives ? flux.to : flux.from) || r2 >= flux.cutoff * flux.cutoff) return;
      gain += flux.weight(sqrt(r2)) *
              (gives ? -flux.rate(own, concentrations[j]) : flux.rate(concentrations[j], own));
    };
    Row(state.lists, thread.i).for_each_index(exchange);
    for_each_excluded(state, bodies, thread.home, exchange);
  }
  return gain;
}

__global__ void take_substep(__grid_constant__ DeviceState const state,
                             __grid_constant__ BodyState const bodies,
                             __grid_constant__ TransportState const transport) {
  SpeciesThread const thread(state, bodies, transport);
  if (thread.role == Carrier::none) return;
  DeviceSpecies const& species = transport.species[thread.slot];
  double const* const concentrations = transport.present.component(thread.slot);
  double own = concentrations[thread.i];
  if (thread.role == Carrier::changing) {
    own = species.rule.after(transport.substep, own,
                             gain_of(state, bodies, thread, species, concentrations));
  }
  transport.next(thread.i, thread.slot) = own;
  if (SpeciesRule::is_possible(own)) return;
  state.control->depleted_at = bodies.now;
  thread.report(FaultKind::depleted_species, thread.own(), thread.slot);
}

__global__ void store_species(__grid_constant__ DeviceState const state,
                              __grid_constant__ BodyState const bodies,
                              __grid_constant__ TransportState const transport, bool elsewhere) {
  SpeciesThread const thread(state, bodies, transport);
  if (thread.home == not_found) return;
  if (thread.slot == 0 && bodies.columns.crossings) bodies.columns.crossings.set(thread.home, {});
  if (thread.role == Carrier::none || elsewhere || state.control->depleted_at == bodies.now) return;
  transport.by_home[thread.slot][thread.home] = transport.present(thread.i, thread.slot);
}

LaunchShape shape_of(DeviceState const& state, TransportState const& transport) {
  return {.blocks = blocks_for(state.size), .rows = transport.count};
}

}  // namespace

void launch_load_species(Launcher const& launcher, DeviceState const& state,
                         BodyState const& bodies, TransportState const& transport) {
  launch(launcher, shape_of(state, transport), load_species, state, bodies, transport);
}

void launch_substep(Launcher const& launcher, DeviceState const& state, BodyState const& bodies,
                    TransportState const& transport) {
  launch(launcher, shape_of(state, transport), take_substep, state, bodies, transport);
}

void launch_store_species(Launcher const& launcher, DeviceState const& state,
                          BodyState const& bodies, TransportState const& transport,
                          bool elsewhere) {
  launch(launcher, shape_of(state, transport), store_species, state, bodies, transport, elsewhere);
}

}  // namespace doppio::cuda
