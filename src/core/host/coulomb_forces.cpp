#include "host/coulomb_forces.hpp"

#include "electrostatics/census.hpp"
#include "engine/crowding.hpp"
#include "engine/engine.hpp"
#include "host/reductions.hpp"

#include <algorithm>
#include <array>

namespace doppio::host {

void CoulombForces::rebuild(DomainGrid const& grid, std::optional<double> of_pairs) {
  skin_.reset();
  virial_ = {};
  if (!state_.has_coulomb_forces()) return;
  built_cutoff_ = pair().cutoff;
  farthest_ = 0;
  skin_ = of_pairs ? *of_pairs : usable_skin(state_, 0.2 * built_cutoff_);

  charges_.choose(state_.particles, find_charged(state_.particles));
  charges_.copy(column::charge, state_.particles);
  charges_.reorder(loop_->spatial_order(charges_.particles, built_cutoff_, skin()));
  charges_.connect(grid, built_cutoff_ + skin(), ranks_);
  auto const cutoff_of = [&](int, int) { return built_cutoff_; };
  check_crowding(
      {charges_.particles, &charges_.halo.particles(), loop_->bytes_per_pair(), skin(), cutoff_of},
      state_, ranks_);
  ranks_.fail_together(
      [&] { loop_->build(charges_.particles, charges_.halo.particles(), built_cutoff_, skin()); });
}

double CoulombForces::track() {
  charges_.copy_positions(state_.particles);
  double const growth = std::max(pair().cutoff - built_cutoff_, 0.0);
  return loop_->track(charges_.particles) + state_.box->image_drift(charges_.connected_in) + growth;
}

void CoulombForces::follow(double farthest) {
  if (!any()) return;
  farthest_ = farthest;
  charges_.update_halo(*state_.box, ranks_);
}

MeshPoints CoulombForces::points() const {
  return {charges_.particles.size(), charges_.particles.read(column::position),
          charges_.particles.read(column::charge).data};
}

template <class Visit> void CoulombForces::for_each_pair(Visit visit) {
  auto const positions = joined_positions(charges_.particles, charges_.halo.particles());
  auto const owned = static_cast<Index>(charges_.particles.size());
  auto const own = charges_.particles.read(column::charge);
  auto const of_ghosts = charges_.halo.particles().read(column::charge);
  auto const visit_batch = [&](auto first, auto second) {
    for (std::size_t k = 0; k < first.size(); ++k) {
      Index const i = first[k];
      Index const j = second[k];
      visit(i, j, positions[i] - positions[j],
            own(i) * (j < owned ? own(j) : of_ghosts(j - owned)));
    }
  };
  loop_->for_each_pair(charges_.halo.particles(), farthest_, pair().cutoff, visit_batch);
}

double CoulombForces::apply_near_images(Ewald const& ewald, bool adds_forces) {
  CoulombPair const near = pair();
  auto const owned = static_cast<Index>(charges_.particles.size());
  std::vector<double> heights;
  for (Vec3d const& position : joined_positions(charges_.particles, charges_.halo.particles())) {
    heights.push_back(ewald.height_of(position.z));
  }
  auto const own_forces = charges_.particles.write(column::force);
  auto const ghost_forces = charges_.halo.forces();
  double energy = 0;
  auto const push = [&](Index on, Index from, Vec3d const& separation, double charges) {
    Push const found = ewald.slab.from_near_images(near, separation, heights[on], heights[from]);
    energy += charges * found.energy;
    if (!adds_forces) return;
    (on < owned ? own_forces : ghost_forces)
        .add(on < owned ? on : on - owned, charges * found.force);
  };
  for_each_pair([&](Index i, Index j, Vec3d const& separation, double charges) {
    push(i, j, separation, charges);
    push(j, i, -separation, charges);
  });
  auto const charge = charges_.particles.read(column::charge);
  for (Index i = 0; i < owned; ++i) push(i, i, {}, charge(i) * charge(i));
  return energy;
}

CoulombSums CoulombForces::apply_corrections(Ewald const& ewald, bool adds_forces,
                                             FaultLog& faults) {
  MeshPoints const charges = points();
  auto const forces = adds_forces ? charges_.particles.write(column::force) : ColumnView<double>();
  CoulombSums sums;
  Vec3d moment;
  if (ewald.has_moment()) {
    auto const image = state_.particles.read(column::image);
    for (std::size_t i = 0; i < charges.count; ++i) {
      Vec3d const position = charges.position.vector(i);
      moment +=
          charges.amount[i] * ewald.share_of_moment(position, image.vector(charges_.originals[i]));
      if (ewald.has_slab && !ewald.slab.holds(ewald.box.fold(position.z, 2).inside)) {
        faults.report({FaultKind::charge_in_gap, charges_.particles.read(column::id)(i)});
      }
    }
    std::array components{moment.x, moment.y, moment.z};
    ranks_.sum(components);
    moment = {components[0], components[1], components[2]};
    for (std::size_t i = 0; i < charges.count; ++i) {
      Push const push = ewald.from_moment(moment, charges.position(i, 2));
      if (forces) forces.add(i, charges.amount[i] * push.force);
      sums.energy += charges.amount[i] * push.energy;
    }
  }
  if (ewald.has_slab) sums.energy += series_.apply(ewald, charges, forces, ranks_);
  if (ranks_.is_root()) sums.add(ewald.closed_terms(state_.charges, moment));
  return sums;
}

void CoulombForces::start(bool weighs_virial) {
  weighs_virial_ = weighs_virial;
  if (state_.solver->has_mesh())
    mesh_->start({*state_.solver, *state_.box}, points(), weighs_virial);
}

void CoulombForces::add_forces(FaultLog& faults) {
  loop_->set_forces(charges_.particles, charges_.halo, farthest_, pair());
  virial_ = weighs_virial_
                ? force_moment(charges_.particles) + force_moment(charges_.halo.particles())
                : Vec3d();
  if (state_.solver->has_mesh()) {
    Ewald const ewald(*state_.solver, *state_.box);
    if (ewald.has_images()) apply_near_images(ewald, /*adds_forces=*/true);
    virial_ += mesh_->finish(charges_.particles.write(column::force)).diagonal;
    virial_ += apply_corrections(ewald, /*adds_forces=*/true, faults).diagonal;
  }
  charges_.halo.return_sums(column::force, charges_.particles, ranks_);

  auto const from = charges_.particles.read(column::force);
  auto const to = state_.particles.write(column::force);
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t k = 0; k < charges_.originals.size(); ++k)
      to(charges_.originals[k], axis) += from(k, axis);
  }
}

void CoulombForces::measure(Measurement& measurement, FaultLog& faults) {
  if (!any() || (state_.solver->p3m.slab && measurement.quantity() == Quantity::virial)) return;
  CoulombPair const near = pair();
  CoulombSums of_pairs;
  for_each_pair([&](Index /*i*/, Index /*j*/, Vec3d const& separation, double charges) {
    of_pairs.add_pair(near, charges, separation);
  });
  measurement.add(Measurement::near_coulomb_term, of_pairs);
  if (!state_.solver->has_mesh()) return;

  Ewald const ewald(*state_.solver, *state_.box);
  CoulombSums rest =
      ewald.mesh_terms([&](Sources sources) { return mesh_->measure(ewald, points(), sources); });
  if (ewald.has_images()) rest.energy += apply_near_images(ewald, /*adds_forces=*/false);
  rest.add(apply_corrections(ewald, /*adds_forces=*/false, faults));
  measurement.add(Measurement::far_coulomb_term, rest);
}

}  // namespace doppio::host
