// The part of HostEngine that runs the general stages, one Body at a time.

#include "engine/body_forces.hpp"
#include "engine/piston.hpp"
#include "host/host_engine.hpp"

#include <algorithm>
#include <vector>

namespace doppio::host {
namespace {

/// For the stages that move nothing.
template <class Visit> void for_each_body(Particles& particles, Visit visit) {
  BodyColumns::to_write(particles);
  Bodies const bodies(particles);
  for (Index i = 0; i < std::ssize(particles); ++i) visit(bodies[i]);
}

}  // namespace

void HostEngine::run_body_stage(Stage stage) {
  Particles& particles = state_.particles;
  Laws const laws(*state_.dynamics, *state_.box, *state_.clock);
  auto const reporter = [&](Body const& body) {
    return [&](FaultKind kind) { faults_.report({.kind = kind, .particle = body.id()}); };
  };
  switch (stage) {
    case Stage::propagate:
      edit_bodies(particles, [&](Body& body) {
        largest_force_ = std::max(largest_force_, propagate(body, laws, reporter(body)));
      });
      break;
    case Stage::open_piston:
    case Stage::close_piston:
      push_piston(stage == Stage::open_piston ? HalfStep::first : HalfStep::second, laws);
      break;
    case Stage::scale_box: {
      Laws changing = laws;
      changing.rescaling = rescaling_;
      edit_bodies(particles, [&](Body& body) { follow_box(body, changing, reporter(body)); });
      state_.box.evolve().edges = rescaling_.edges;
      break;
    }
    case Stage::rigid_positions:
      links_.meet_rigid_bonds(RigidStage::positions, laws, faults_);
      break;
    case Stage::place_sites:
      links_.place_sites(laws, faults_);
      break;
    case Stage::clear_torques:
      particles.zero(column::torque);
      break;
    case Stage::coulomb_forces:
      coulomb_.add_forces(faults_);
      break;
    case Stage::charged_bonds:
      links_.add_charged_bond_forces();
      break;
    case Stage::thermalized_bonds:
      links_.add_thermalized_forces(laws);
      break;
    case Stage::own_drives:
      for_each_body(particles, [](Body const& body) { add_own_drive(body); });
      break;
    case Stage::body_thermostat:
      for_each_body(particles, [&](Body const& body) { add_langevin(body, laws); });
      break;
    case Stage::constraints:
      add_constraint_forces(laws);
      break;
    case Stage::callbacks:
      call_back(/*wants_energy=*/false);
      break;
    case Stage::transport:
      transport_.step(faults_);
      break;
    case Stage::pass_site_forces:
      site_virial_ = links_.pass_site_forces(laws);
      break;
    case Stage::fix_centres:
      fix_centres();
      break;
    case Stage::limit_forces:
      for_each_body(particles, [&](Body const& body) { limit_force(body, laws, reporter(body)); });
      break;
    case Stage::weigh_virial:
      weigh_virial(laws);
      break;
    case Stage::close_step:
      edit_bodies(particles, [&](Body& body) { close_step(body, laws); });
      break;
    case Stage::rigid_velocities:
      links_.meet_rigid_bonds(RigidStage::velocities, laws, faults_);
      break;
    case Stage::slide:
      edit_bodies(particles, [&](Body& body) { slide(body, laws); });
      state_.box.evolve().shear = state_.dynamics->shear.value_or(ShearProtocol()).at(laws.time);
      break;
    default:
      break;
  }
}

void HostEngine::add_constraint_forces(Laws const& laws) {
  Surroundings const& around = surroundings_.of(state_);
  state_.loads.assign(around.surface_count, {});
  for_each_body(state_.particles, [&](Body const& body) {
    if (around.field_count > 0) body.add_force(around.field(body, laws).force);
    for (int k = 0; k < around.surface_count; ++k) {
      Contact const contact = around.touch(around.surfaces[k], body, laws);
      state_.loads[k].force -= contact.force;
      state_.loads[k].normal_force += contact.normal_force;
      if (!contact.violates) continue;
      faults_.report({.kind = FaultKind::inside_surface,
                      .particle = body.id(),
                      .bond = around.surfaces[k].place});
    }
  });
}

double HostEngine::call_back(bool wants_energy) {
  if (state_.callbacks->empty()) return 0;
  Bodies const bodies(state_.particles);
  std::vector<RootCallbacks::Point> points(state_.particles.size());
  for (Index i = 0; i < std::ssize(points); ++i)
    points[i] = {bodies[i].id(), bodies[i].unfolded(*state_.box)};
  double energy = 0;
  for (Callback const& callback : *state_.callbacks) {
    auto const result =
        callbacks_(callback, frame_at(*state_.box, *state_.clock, wants_energy), points, faults_);
    energy += result.energy;
    if (wants_energy) continue;
    auto const force = state_.particles.write(column::force);
    for (std::size_t i = 0; i < points.size(); ++i) force.add(i, result.forces[i]);
  }
  return energy;
}

void HostEngine::fix_centres() {
  std::vector<int> const& types = state_.dynamics->fixed_centres;
  auto const count = static_cast<int>(types.size());
  std::vector<double> sums(4 * types.size());  // of force and mass
  for_each_body(state_.particles, [&](Body const& body) {
    int const k = fixed_centre_of(body, types.data(), count);
    for (int axis = 0; k >= 0 && axis < 4; ++axis)
      sums[4 * k + axis] += axis < 3 ? body.force()[axis] : body.mass();
  });
  ranks_.sum(sums);
  for_each_body(state_.particles, [&](Body const& body) {
    int const k = fixed_centre_of(body, types.data(), count);
    if (k >= 0) fix_centre(body, &sums[4 * k]);
  });
}

void HostEngine::weigh_virial(Laws const& laws) {
  double virial =
      dot(laws.coupled, pairs_.virial() + coulomb_.virial()) + std::exchange(site_virial_, 0);
  if (state_.particles.has(column::bond_row.id)) {
    Measurement of_bonds(Quantity::virial, PairMatrix(), state_.bond_table->entries().size());
    bonded_.measure(state_, links_.partners(), of_bonds, faults_);
    links_.measure_charged_bonds(of_bonds);
    virial += of_bonds.weighted_trace(laws.coupled);
  }
  ranks_.sum(std::span(&virial, 1));
  state_.piston.virial = virial;
}

void HostEngine::push_piston(HalfStep half, Laws const& laws) {
  Barostat const barostat = state_.dynamics->barostat.value_or(Barostat());
  double kinetic = 0;
  for_each_body(state_.particles, [&](Body const& body) { kinetic += piston_impact(body, laws); });
  ranks_.sum(std::span(&kinetic, 1));
  kick_piston(state_.piston, barostat, laws, kinetic, half);
  if (half == HalfStep::second) return;
  rescaling_ = move_piston(state_.piston, barostat, laws, state_.bounded_range(), faults_);
}

}  // namespace doppio::host
