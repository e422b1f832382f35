#include "host/links.hpp"

#include "decomposition/bond_partners.hpp"

#include <array>
#include <variant>

namespace doppio::host {

void Links::rebuild(DomainGrid const& grid) {
  Particles const& particles = state_.particles;
  partners_.connect(particles, bond_partner_routes(particles, grid, ranks_), ranks_);
  if (state_.bond_table->has<RigidBond>() || state_.bond_table->has<ThermalizedBond>() ||
      state_.has_charged_bonds()) {
    ranks_.fail_together([&] { bonds_.build(state_, partners()); });
  }
}

template <class Kind, class Visit> void Links::for_each_end(Visit visit) const {
  Bodies const here(state_.particles);
  Bodies const elsewhere(partners());
  auto const owned = static_cast<Index>(state_.particles.size());
  for (Index i = 0; i < owned; ++i) {
    for (BondedEntry const& entry : bonds_.rows().row(i)) {
      auto const* const bond =
          std::get_if<Kind>(&state_.bond_table->entries()[entry.slot()].potential);
      Index const j = entry.others[0];
      if (bond != nullptr) visit(*bond, entry, here[i], j < owned ? here[j] : elsewhere[j - owned]);
    }
  }
}

void Links::meet_rigid_bonds(RigidStage stage, Laws const& laws, FaultLog& faults) {
  share(column::mass, column::gamma, column::fixed);
  courses_.assign(state_.particles.size(), {});
  auto const survey = [&](bool is_last) {
    share(column::position, column::velocity);
    wishes_.assign(state_.particles.size(), {});
    RigidSums own_sums;
    for_each_end<RigidBond>(
        [&](RigidBond const& bond, BondedEntry const& entry, Body const& own, Body const& other) {
          Correction const correction = rigid_correction(bond, stage, own, other, laws);
          wishes_[own.row] += correction.change;
          own_sums.add(correction);
          if (is_last && correction.is_unmet) {
            faults.report(BondedTerms::fault(FaultKind::unmet_rigid_bond, entry, own.row, state_,
                                             partners()));
          }
        });
    Bodies const bodies(state_.particles);
    for (Index i = 0; i < std::ssize(wishes_); ++i)
      own_sums.add(bodies[i], laws, wishes_[i], courses_[i]);
    std::array sums{own_sums.unmet, own_sums.size, own_sums.wish2, own_sums.wish_course};
    ranks_.sum(sums);
    return RigidSums{sums[0], sums[1], sums[2], sums[3]};
  };
  relax_rigid_bonds(survey, [&](double memory, double stride) {
    edit_bodies(state_.particles, [&](Body& body) {
      Vec3d& course = courses_[body.row];
      course = wishes_[body.row] + memory * course;
      apply_correction(body, stage, stride * course, laws);
    });
  });
}

void Links::add_thermalized_forces(Laws const& laws) {
  share(column::mass, column::velocity);
  BodyColumns::to_write(state_.particles);
  for_each_end<ThermalizedBond>([&](ThermalizedBond const& bond, BondedEntry const& entry,
                                    Body const& own, Body const& other) {
    own.add_force(thermalized_force(bond, entry.slot(), own, other, laws));
  });
}

template <class Visit> void Links::for_each_charged_end(Visit visit) const {
  if (!state_.has_charged_bonds()) return;
  CoulombPair const pair = state_.solver->pair(*state_.box);
  auto const evaluate = [&](auto const& bond, BondedEntry const& entry, Body const& own,
                            Body const& other) {
    Vec3d const separation = state_.box->minimum_image(own.position - other.position);
    double const charges =
        own.columns.charge.value_or(own.row, 0) * other.columns.charge.value_or(other.row, 0);
    visit(own.row, entry, separation, charged_bond(bond, charges, pair, norm(separation)));
  };
  for_each_end<BondedCoulomb>(evaluate);
  for_each_end<BondedCoulombSRBond>(evaluate);
}

void Links::add_charged_bond_forces() {
  auto const force = state_.particles.write(column::force);
  for_each_charged_end([&](Index i, BondedEntry const& /*entry*/, Vec3d const& d,
                           Radial<double> value) { force.add(i, (value.force / norm(d)) * d); });
}

void Links::measure_charged_bonds(Measurement& measurement) const {
  for_each_charged_end([&](Index /*i*/, BondedEntry const& entry, Vec3d const& d,
                           Radial<double> value) {
    if (!entry.is_held()) return;
    measurement.add(Measurement::bond_term(entry.slot()), value.energy, value.force / norm(d), d);
  });
}

template <class Visit> void Links::for_each_site(Visit visit) {
  References const references(state_.particles, partners());
  edit_bodies(state_.particles, [&](Body& site) {
    if (!site.follows_another()) return;
    auto const reference = references.of(site);
    visit(site, reference ? &*reference : nullptr);
  });
}

void Links::place_sites(Laws const& laws, FaultLog& faults) {
  share(column::position, column::image, column::velocity, column::orientation, column::spin);
  for_each_site([&](Body& site, Body const* reference) {
    if (reference != nullptr) {
      place_site(site, *reference, laws);
    } else {
      faults.report({.kind = FaultKind::missing_reference, .particle = site.id()});
    }
  });
}

double Links::pass_site_forces(Laws const& laws) {
  share(column::orientation);
  for (auto const column : {column::force, column::torque}) partners_.particles().zero(column);
  double virial = 0;
  for_each_site([&](Body const& site, Body const* reference) {
    if (reference != nullptr) virial += pass_force(site, *reference, laws);
  });
  for (auto const column : {column::force, column::torque})
    partners_.return_sums(column, state_.particles, ranks_);
  return virial;
}

}  // namespace doppio::host
