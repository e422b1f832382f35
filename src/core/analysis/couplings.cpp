#include "analysis/couplings.hpp"

#include "analysis/near_pairs.hpp"
#include "base/dual.hpp"
#include "base/error.hpp"
#include "decomposition/bond_partners.hpp"
#include "engine/bonded_entry.hpp"
#include "engine/bonded_rows.hpp"
#include "engine/engine.hpp"
#include "engine/pair_matrix.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>

namespace doppio {
namespace {

using Couplings = std::vector<Coupling>;

double charge_of(Body const& body) { return body.columns.charge.value_or(body.row, 0); }

/// The force between charges whose product is `charges`. Its slope follows from Poisson's equation,
/// U'' = 2 F / r + source, where the source is the screening cloud or the uniform background of the
/// reaction field.
Dual coulomb_force(CoulombPair const& pair, double charges, double r) {
  if (charges == 0 || !(r < pair.cutoff)) return 0;
  auto const [energy, force] = pair(r);
  double const source = pair.method == CoulombMethod::reaction_field
                            ? -3 * pair.prefactor * pair.field / std::pow(pair.cutoff, 3)
                            : pair.decay * pair.decay * energy;
  return {charges * force, -charges * (2 * force / r + source)};
}

template <class... Formulas> struct NonRadial {
  static constexpr int count = (static_cast<int>(!is_radial<Formulas>) + ...);
};

/// The force of all pair potentials between two particles, with its slope by the distance.
Dual pair_force(PairMatrix const& matrix, Body const& first, Body const& second, double r) {
  static_assert(PairPotentials<NonRadial>::count == 2,
                "any but Dpd and GayBerne needs a Hessian here, or a refusal in hessian.cpp");
  PropertyPair<> const properties{first.properties(), second.properties()};
  return matrix.between_types(first.type(), second.type())(Dual(r, 1), properties).force;
}

void keep(Couplings& found, Coupling const& coupling) {
  if (std::ranges::any_of(coupling.values, [](double value) { return value != 0; }))
    found.push_back(coupling);
}

/// `force_at(r)` is the force along the separation, as a Dual.
template <class Force>
void add_central(Couplings& found, ParticleId first, ParticleId second, Vec3d const& separation,
                 Force const& force_at) {
  // Particles that coincide have the limit of a short distance, if their force vanishes with it.
  constexpr double shortest = 1e-100;
  double const r = std::max(norm(separation), shortest);
  Dual const force = force_at(r);
  bool const coincide = r == shortest;
  double const across = !coincide                        ? force.value / r
                        : std::fabs(force.value) < 1e-50 ? force.slope
                                                         : HUGE_VAL;
  Vec3d const along = (1 / r) * separation;
  Coupling coupling{first, second, {}};
  for (int a = 0; a < 3; ++a) {
    for (int b = 0; b < 3; ++b) {
      coupling.values[3 * a + b] =
          (force.slope - across) * (along[a] * along[b]) + (a == b ? across : 0);
    }
  }
  keep(found, coupling);
}

void add_pairs(Couplings& found, State const& state, Communicator const& ranks) {
  PairMatrix const matrix(*state.pair_table);
  CoulombPair const coulomb = state.solver->pair(*state.box);
  bool const has_charges = ranks.any(state.particles.has(column::charge.id));
  double const reach = std::max(matrix.longest_range(), has_charges ? coulomb.cutoff : 0);
  for_each_near_pair(state, ranks, reach, {}, [&](NearPair const& pair) {
    add_central(found, pair.first.id(), pair.second.id(), pair.separation, [&](double r) {
      // Exclusions do not apply to charges.
      return coulomb_force(coulomb, charge_of(pair.first) * charge_of(pair.second), r) +
             (pair.is_excluded ? 0 : pair_force(matrix, pair.first, pair.second, r));
    });
  });
}

/// One bond, angle or dihedral. `add` returns false if it is broken.
struct Term {
  State const& state;
  boost::container::static_vector<Body, Bond::most_partners + 1> members = {};  ///< holder first

  Vec3d arm(Index from, Index to) const {
    return state.box->minimum_image(members[to].position - members[from].position);
  }

  Dual force(auto const& formula, double r) const { return formula(Dual(r, 1)).force; }
  Dual force(BondedCoulomb const& bond, double r) const {
    CoulombPair const bare{CoulombMethod::debye_hueckel, bond.prefactor, HUGE_VAL};
    return coulomb_force(bare, charge_of(members[0]) * charge_of(members[1]), r);
  }
  Dual force(BondedCoulombSRBond const& bond, double r) const {
    return coulomb_force(state.solver->pair(*state.box), bond.q1q2, r);
  }

  template <class Formula>
    requires(partners_of<Formula> == 1)
  bool add(Couplings& found, Formula const& formula) const {
    if (!formula.holds(norm(arm(0, 1)))) return false;
    add_central(found, members[0].id(), members[1].id(), arm(0, 1),
                [&](double r) { return force(formula, r); });
    return true;
  }

  /// Moves one member along each axis, and takes the slopes of the forces on those before it.
  template <class Formula> bool add(Couplings& found, Formula const& formula) const {
    BondedEntry const entry{{1, 2, 3}, BondedEntry::pack(0, 0)};
    for (int moved = 1; moved <= partners_of<Formula>; ++moved) {
      std::array<Coupling, Bond::most_partners> couplings{};
      for (int axis = 0; axis < 3; ++axis) {
        auto const term = evaluate_term(entry, 0, formula, [&](Index from, Index to) {
          Vec3d const plain = arm(from, to);
          Vec3<Dual> varied{plain.x, plain.y, plain.z};
          varied[axis].slope = to == moved ? 1 : from == moved ? -1 : 0;
          return varied;
        });
        if (term.broken) return false;
        for (int member = 0; member < moved; ++member) {
          for (int a = 0; a < 3; ++a)
            couplings[member].values[3 * a + axis] = -term.force_on(member)[a].slope;
        }
      }
      for (int member = 0; member < moved; ++member)
        keep(found, {members[member].id(), members[moved].id(), couplings[member].values});
    }
    return true;
  }
};

void add_bonded(Couplings& found, State const& state, Communicator const& ranks) {
  Particles const& owned = state.particles;
  DomainGrid const grid(*state.box, state.list_settings->rank_grid, ranks.rank());
  Ghosts partners;
  partners.connect(owned, bond_partner_routes(owned, grid, ranks), ranks);
  Bodies const here(owned);
  Bodies const elsewhere(partners.particles());

  FaultLog faults;
  auto const add = [&](Index holder, Bond const& bond) {
    if (bond.holder != here[holder].id()) return;
    Index const slot = state.bond_table->slot_of(bond);
    if (slot == not_found) {
      faults.report(fault_of(FaultKind::undefined_bond, bond));
      return;
    }
    Term term{state};
    bond.for_each_member([&](ParticleId id) {
      if (Index const i = owned.find(id); i != not_found) {
        term.members.push_back(here[i]);
      } else if (Index const j = partners.particles().find(id); j != not_found) {
        term.members.push_back(elsewhere[j]);
      } else {
        faults.report({FaultKind::missing_partner, bond.holder, id, bond.id});
      }
    });
    if (std::ssize(term.members) <= bond.partner_count()) return;
    bool const holds = std::visit([&](auto const& formula) { return term.add(found, formula); },
                                  state.bond_table->entries()[slot].potential);
    if (!holds) faults.report(fault_of(FaultKind::broken_bond, bond));
  };
  ranks.fail_together([&] { owned.for_each_bond(add); });
  if (auto const fault = lowest_of_all(faults, ranks))
    fail(ErrorKind::simulation, "there is no Hessian: ", describe(*fault));
}

}  // namespace

std::vector<Coupling> find_couplings(State const& state, Communicator const& ranks) {
  Couplings found;
  add_bonded(found, state, ranks);
  add_pairs(found, state, ranks);
  return found;
}

}  // namespace doppio
