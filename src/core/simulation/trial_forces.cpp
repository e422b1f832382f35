#include "simulation/trial_forces.hpp"

#include "electrostatics/census.hpp"
#include "host/host_engine.hpp"
#include "host/simd/simd_loops.hpp"

#include <vector>

namespace doppio {

double difference_of_forces(Solver const& first, Solver const& second, State const& state,
                            Communicator const& ranks) {
  State trial;
  trial.box = state.box;
  trial.charges = state.charges;
  trial.list_settings.edit() = {.skin = 0.0, .rank_grid = state.list_settings->rank_grid};
  trial.particles.unpack(
      state.particles.pack(find_charged(state.particles), Particles::Cargo::halo_columns));

  // Without pair potentials the engine does not sort, so the order is the same both times.
  host::HostEngine engine(trial, ranks, host::simd_loops(Precision::fp64));
  auto const forces_of = [&](Solver solver) {
    solver.p3m.epsilon = 0;  // that term is exact
    trial.solver.edit() = solver;
    engine.evaluate_forces(StepPlan(trial));
    std::vector<Vec3d> forces;
    trial.particles.copy(column::force, forces);
    return forces;
  };
  auto const of_first = forces_of(first);
  auto const of_second = forces_of(second);
  double sum = 0;
  for (std::size_t i = 0; i < of_first.size(); ++i) sum += norm2(of_first[i] - of_second[i]);
  ranks.sum(std::span(&sum, 1));
  return std::sqrt(sum / state.charges.count);
}

}  // namespace doppio
