#include "engine/step_plan.hpp"

#include <algorithm>

namespace doppio {
namespace {

void add_if(bool wanted, Stage stage, std::vector<Stage>& stages) {
  if (wanted) stages.push_back(stage);
}

bool has_one_friction(State const& state, Langevin const& bath) {
  Particles const& particles = state.particles;
  bool const is_isotropic = bath.gamma.x == bath.gamma.y && bath.gamma.y == bath.gamma.z;
  return !particles.has(column::gamma.id) && !particles.has(column::swim_speed.id) &&
         (is_isotropic || !particles.has(column::orientation.id)) &&
         !(bath.follows_shear && state.dynamics->shear);
}

}  // namespace

StepPlan::StepPlan(State const& state, int propagation) {
  Dynamics const& dynamics = *state.dynamics;
  auto const has = [&](auto column) { return state.particles.has(column.id); };
  bool const all_alike = propagation == propagation::system_default && !has(column::rotation);
  bool const has_bonds = has(column::bond_row);
  bool const has_rigid = has_bonds && state.bond_table->has<RigidBond>();
  bool const has_sites =
      (propagation & propagation::site) != 0 && dynamics.site_rule != SiteRule::nothing;
  bool const has_piston = dynamics.barostat.has_value();
  bool const has_species = !state.transport->species.empty() && !dynamics.descent;
  bool const has_kicks = !dynamics.descent && !dynamics.is_overdamped;

  add_if(has_piston, Stage::close_piston, finish);
  if (!all_alike || has_piston || dynamics.is_overdamped || dynamics.is_single_stage ||
      dynamics.shear || dynamics.faces.has_walls() || (has_species && dynamics.faces.resets())) {
    move = {Stage::propagate};
    add_if(!dynamics.is_single_stage && (has_kicks || (!dynamics.descent && !all_alike)),
           Stage::close_step, finish);
  } else if (dynamics.descent) {
    move = {Stage::descend};
  } else {
    move = {Stage::kick, Stage::drift};
    finish = {Stage::kick};
  }
  add_if(has_piston, Stage::open_piston, move);
  add_if(has_piston, Stage::scale_box, move);
  add_if(has_rigid, Stage::rigid_positions, move);
  add_if(has_sites, Stage::place_sites, move);

  add_if(has(column::torque), Stage::clear_torques, forces);
  forces.push_back(Stage::pair_forces);
  add_if(has_bonds, Stage::bond_forces, forces);
  add_if(state.has_coulomb_forces(), Stage::coulomb_forces, forces);
  add_if(has_bonds && state.has_charged_bonds(), Stage::charged_bonds, forces);
  add_if(has_bonds && !dynamics.descent && state.bond_table->has<ThermalizedBond>(),
         Stage::thermalized_bonds, forces);
  add_if(has(column::external_force), Stage::external_forces, forces);
  bool const is_uniform =
      dynamics.langevin && all_alike && has_one_friction(state, *dynamics.langevin);
  add_if(is_uniform, Stage::thermostat, forces);
  add_if(has(column::external_torque) || has(column::swim_force), Stage::own_drives, forces);
  add_if(dynamics.langevin && !is_uniform, Stage::body_thermostat, forces);
  add_if(!state.constraints->empty(), Stage::constraints, forces);
  add_if(!state.callbacks->empty(), Stage::callbacks, forces);
  add_if(has_sites, Stage::pass_site_forces, forces);
  add_if(!dynamics.fixed_centres.empty(), Stage::fix_centres, forces);
  forces.push_back(Stage::limit_forces);
  add_if(has_piston, Stage::weigh_virial, forces);

  add_if(has_rigid && has_kicks, Stage::rigid_velocities, finish);
  add_if(has_species, Stage::transport, finish);
  add_if(dynamics.shear.has_value(), Stage::slide, finish);
}

bool StepPlan::contains(Stage stage) const {
  return std::ranges::count(move, stage) + std::ranges::count(forces, stage) +
             std::ranges::count(finish, stage) >
         0;
}

bool StepPlan::is_plain() const {
  auto const is_fused = [](Stage stage) {
    using enum Stage;
    return stage <= descend || stage == pair_forces || stage == bond_forces ||
           stage == coulomb_forces || stage == charged_bonds || stage == external_forces ||
           stage == thermostat || stage == limit_forces;
  };
  return std::ranges::all_of(move, is_fused) && std::ranges::all_of(forces, is_fused) &&
         std::ranges::all_of(finish, is_fused);
}

StepPlan StepPlan::generalised() const {
  StepPlan plan = *this;
  std::erase(plan.move, Stage::drift);
  plan.move.front() = Stage::propagate;
  std::ranges::replace(plan.forces, Stage::thermostat, Stage::body_thermostat);
  std::ranges::sort(plan.forces);
  std::ranges::replace(plan.finish, Stage::kick, Stage::close_step);
  return plan;
}

}  // namespace doppio
