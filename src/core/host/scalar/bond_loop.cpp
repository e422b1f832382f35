#include "host/scalar/bond_loop.hpp"

#include "engine/bonded_rows.hpp"

#include <cmath>
#include <optional>

namespace doppio::host {
namespace {

/// One bond as one of its members sees it.
struct BondEnd {
  Bond const& bond;
  Index member;
  Index slot;
  Vec3d separation;  ///< from the other member
  double length;
  Radial<double> value;
};

void report(FaultLog& faults, FaultKind kind, Bond const& bond) {
  faults.report(fault_of(kind, bond));
}

std::optional<Vec3d> position_of(ParticleId id, Particles const& owned, Particles const& partners) {
  for (Particles const* part : {&owned, &partners}) {
    if (Index const i = part->find(id); i != not_found) {
      return part->read(column::position).vector(i);
    }
  }
  return std::nullopt;
}

std::optional<Radial<double>> evaluate(BondedPotential const& potential, double length) {
  return std::visit(
      [&]<class Formula>(Formula const& formula) -> std::optional<Radial<double>> {
        if constexpr (partners_of<Formula> == 1) {
          if (formula.holds(length)) return formula(length);
        }
        return std::nullopt;
      },
      potential);
}

/// Visits the ends of the bonds that hold, and reports the others.
template <class Visit>
void for_each_end(State const& state, Particles const& partners, FaultLog& faults, Visit visit) {
  Particles const& owned = state.particles;
  auto const id = owned.read(column::id);
  auto const position = owned.read(column::position);
  for (Index i = 0; i < std::ssize(owned); ++i) {
    for (Bond const& bond : owned.bonds(i)) {
      if (bond.kind() != BondedKind::bond) continue;
      Index const slot = state.bond_table->slot_of(bond);
      auto const other = position_of(bond.other_end(id(i)), owned, partners);
      if (slot == not_found || !other) {
        report(faults, other ? FaultKind::undefined_bond : FaultKind::missing_partner, bond);
        continue;
      }
      Vec3d const separation = state.box->minimum_image(position.vector(i) - *other);
      double const length = std::sqrt(norm2(separation));
      if (auto const value = evaluate(state.bond_table->entries()[slot].potential, length)) {
        visit(BondEnd{bond, i, slot, separation, length, *value});
      } else {
        report(faults, FaultKind::broken_bond, bond);
      }
    }
  }
}

/// Force over length. At zero length there is no direction, which matters only if there is a force.
double force_factor(BondEnd const& end, FaultLog& faults) {
  if (end.length > 0) return end.value.force / end.length;
  if (end.value.force != 0) report(faults, FaultKind::collapsed_bond, end.bond);
  return 0;
}

}  // namespace

void ScalarBondLoop::add_forces(State& state, Particles const& partners, FaultLog& faults) {
  auto const force = state.particles.write(column::force);
  for_each_end(state, partners, faults, [&](BondEnd const& end) {
    force.add(end.member, force_factor(end, faults) * end.separation);
  });
}

void ScalarBondLoop::measure(State const& state, Particles const& partners,
                             Measurement& measurement, FaultLog& faults) {
  auto const id = state.particles.read(column::id);
  bool const needs_force = measurement.quantity() == Quantity::virial;
  for_each_end(state, partners, faults, [&](BondEnd const& end) {
    if (id(end.member) != end.bond.holder) return;
    measurement.add(Measurement::bond_term(end.slot), end.value.energy,
                    needs_force ? force_factor(end, faults) : 0, end.separation);
  });
}

}  // namespace doppio::host
