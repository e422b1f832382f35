#include "engine/step_plan.hpp"

#include <algorithm>

namespace doppio {

StepPlan::StepPlan(State const& state) {
  if (state.dynamics->descent) {
    move = {Stage::descend};
  } else {
    move = {Stage::kick, Stage::drift};
    finish = {Stage::kick};
  }
  forces = {Stage::pair_forces};
  if (state.particles.has(column::bond_row.id)) forces.push_back(Stage::bond_forces);
  if (state.particles.has(column::external_force.id)) forces.push_back(Stage::external_forces);
  if (state.dynamics->langevin) forces.push_back(Stage::thermostat);
  forces.push_back(Stage::limit_forces);
}

bool StepPlan::contains(Stage stage) const {
  return std::ranges::count(move, stage) + std::ranges::count(forces, stage) +
             std::ranges::count(finish, stage) >
         0;
}

}  // namespace doppio
