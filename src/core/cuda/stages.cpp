// The part of CudaEngine that turns the general stages into launches.

#include "cuda/cuda_engine.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace doppio::cuda {

void CudaEngine::run_stages(std::span<Stage const> stages, Step step) {
  bodies_.now = step;
  bodies_.laws = Laws(*state_.dynamics, *state_.box, clock_);
  bodies_.lost_leeway = lost_leeway();
  if (auto const& protocol = state_.dynamics->shear;
      protocol && std::ranges::count(stages, Stage::propagate) > 0) {
    bodies_.lost_leeway +=
        protocol->reserve_for_slide(state_.box->shear, clock_.time + bodies_.laws.time_step);
  }
  for (Stage const stage : stages) run_stage(stage);
  flush_work();
}

void CudaEngine::flush_work() {
  if (work_.any()) launch_body_work(launcher_, device_, bodies_, std::exchange(work_, {}));
}

void CudaEngine::run_stage(Stage stage) {
  switch (stage) {
    case Stage::open_piston:
    case Stage::close_piston:
      push_piston(stage == Stage::open_piston ? HalfStep::first : HalfStep::second);
      break;
    case Stage::scale_box:
      scale_box();
      break;
    case Stage::rigid_positions:
    case Stage::rigid_velocities:
      flush_work();
      meet_rigid_bonds(stage == Stage::rigid_positions ? RigidStage::positions
                                                       : RigidStage::velocities);
      break;
    case Stage::place_sites:
      flush_work();
      share_positions(bodies_.now);
      share({column::velocity.id, column::image.id, column::orientation.id, column::spin.id});
      launch_place_sites(launcher_, device_, bodies_);
      break;
    case Stage::pair_forces:
      set_pair_forces();
      break;
    case Stage::bond_forces:
    case Stage::coulomb_forces:
    case Stage::charged_bonds:
    case Stage::external_forces:
      break;  // the step kernel has added them
    case Stage::thermalized_bonds:
      share({column::velocity.id});
      launch_thermalized_bonds(launcher_, device_, bodies_);
      break;
    case Stage::callbacks:
      flush_work();
      call_back(bodies_.now, clock_, /*wants_energy=*/false);
      break;
    case Stage::transport:
      flush_work();
      transport_species();
      break;
    case Stage::pass_site_forces:
      flush_work();
      share({column::force.id, column::torque.id});
      launch_pass_site_forces(launcher_, device_, bodies_);
      break;
    case Stage::fix_centres:
      sum_centres();
      work_.stages |= BodyWork::bit(stage);
      break;
    case Stage::weigh_virial:
      weigh_virial();
      break;
    case Stage::slide:
      work_.stages |= BodyWork::bit(stage);
      flush_work();
      align_shear(clock_.time);
      break;
    default:
      work_.stages |= BodyWork::bit(stage);
  }
}

void CudaEngine::share_positions(Step step) {
  if (!domain_) return;
  domain_->pack_halo(device_, step);
  launcher_.stream.wait();
  domain_->deliver_halo(device_, step);
}

void CudaEngine::share(std::initializer_list<ColumnId> columns) {
  if (domain_)
    domain_->share(device_, particles_.components({columns.begin(), columns.size()},
                                                  control_.side(bodies_.now)));
}

void CudaEngine::set_pair_forces() {
  evaluate(bodies_.now, Ending::store_force);
  bool const rubs = bodies_.laws.dpd.active && pairs_.has_friction();
  if (rubs) share({column::velocity.id});
  if (pairs_.has_ellipsoids()) {
    share({column::orientation.id});
    work_.stages &= ~BodyWork::bit(Stage::clear_torques);
  }
  if (rubs || pairs_.has_ellipsoids())
    launch_couplings(launcher_, device_, bodies_, pairs_.has_ellipsoids());
}

void CudaEngine::meet_rigid_bonds(RigidStage stage) {
  auto const survey = [&](bool is_last) {
    if (stage == RigidStage::positions) share_positions(bodies_.now);
    share({column::velocity.id});
    launch_rigid_survey(launcher_, device_, bodies_, stage, is_last);
    auto sums = body_tables_.sums().fetch(slot::survey, 4, device_.size);
    ranks_.sum(sums);
    return RigidSums{sums[0], sums[1], sums[2], sums[3]};
  };
  body_tables_.clear_courses();
  relax_rigid_bonds(survey, [&](double memory, double stride) {
    launch_rigid_correction(launcher_, device_, bodies_, stage, memory, stride);
  });
}

void CudaEngine::transport_species() {
  bool const exchanges = domain_ && state_.transport->longest_range() > 0;
  launch_load_species(launcher_, device_, bodies_, transport_);
  for (int substep = 0; substep < state_.transport->substeps; ++substep) {
    if (exchanges) {
      Components concentrations{.count = transport_.count};
      for (int slot = 0; slot < transport_.count; ++slot)
        concentrations.items[slot] = {transport_.present.component(slot), true, true};
      domain_->share(device_, concentrations);
    }
    launch_substep(launcher_, device_, bodies_, transport_);
    std::swap(transport_.present, transport_.next);
  }
  if (domain_) read_control();
  launch_store_species(launcher_, device_, bodies_, transport_,
                       domain_ && ranks_.any(control_.depleted_at == bodies_.now));
}

void CudaEngine::sum_centres() {
  work_.sums_centres = true;
  flush_work();
  WarpSums const& sums = body_tables_.sums();
  if (!domain_) {
    sums.add_up(slot::first_centre, 4 * bodies_.centres, device_.size);
    return;
  }
  auto totals = sums.fetch(slot::first_centre, 4 * bodies_.centres, device_.size);
  ranks_.sum(totals);
  sums.replace_totals(slot::first_centre, totals);
}

void CudaEngine::weigh_virial() {
  launch_weighing(launcher_, device_, bodies_, precision());
  auto const parts = body_tables_.sums().fetch(slot::pair_virial, slot::virials, device_.size);
  double virial = std::reduce(parts.begin(), parts.end());
  if (coulomb_.any()) virial += dot(bodies_.laws.coupled, coulomb_.virial(device_, bodies_.now));
  if (host_terms_.any()) {
    Measurement of_bonds(Quantity::virial, PairMatrix(), state_.bond_table->entries().size());
    host_terms_.measure(device_, control_.side(bodies_.now), of_bonds, host_faults_);
    virial += of_bonds.weighted_trace(bodies_.laws.coupled);
  }
  ranks_.sum(std::span(&virial, 1));
  state_.piston.virial = virial;
}

void CudaEngine::push_piston(HalfStep half) {
  work_.sums_impact = true;
  flush_work();
  auto kinetic = body_tables_.sums().fetch(slot::impact, 1, device_.size);
  ranks_.sum(kinetic);
  Barostat const barostat = state_.dynamics->barostat.value_or(Barostat());
  kick_piston(state_.piston, barostat, bodies_.laws, kinetic.front(), half);
  if (half == HalfStep::second) return;
  double const range = state_.bounded_range();
  bodies_.laws.rescaling = move_piston(state_.piston, barostat, bodies_.laws, range, host_faults_);
}

void CudaEngine::scale_box() {
  state_.box.evolve().edges = bodies_.laws.rescaling.edges;
  device_.set_box(*state_.box);
  device_.charges = coulomb_.view();
  device_.layout.lattice.follow(*state_.box);
  bodies_.lost_leeway = lost_leeway();
  work_.stages |= BodyWork::bit(Stage::scale_box);
  flush_work();
  bodies_.laws.box = *state_.box;
}

/// The Lattice scales with the box, and so hides that a pair which was not listed comes closer.
double CudaEngine::lost_leeway() const {
  Vec3d const scale = over(state_.box->edges, laid_out_edges_);
  double const range = std::max(pairs_.longest_range(), laid_out_coulomb_cutoff_) + skin_;
  double const growth = std::max(coulomb_.cutoff() - laid_out_coulomb_cutoff_, 0.0);
  return ((1 - std::min({1.0, scale.x, scale.y, scale.z})) * range + growth) / 2;
}

}  // namespace doppio::cuda
