// The part of TrialWorld that finds what a trial does to the energy.

#include "analysis/pair_energy.hpp"
#include "base/error.hpp"
#include "engine/bonded_entry.hpp"
#include "reactions/trial_world.hpp"

#include <algorithm>

namespace doppio {

double TrialWorld::near_energy(Actor const& a, Actor const& b) const {
  double const energy =
      pair_energy(matrix_.between_types(a.type, b.type), box().minimum_image(a.folded - b.folded),
                  a.orientation, b.orientation, PropertyPair<Actor const&>{a, b});
  bool const is_excluded = energy != 0 && !a.is_new && !b.is_new &&
                           std::ranges::binary_search(directory_.excluded_by(a.id), b.id);
  return is_excluded ? 0 : energy;
}

double TrialWorld::coulomb_energy(Actor const& a, Actor const& b) const {
  Vec3d const separation = box().minimum_image(a.folded - b.folded);
  if (norm2(separation) >= coulomb_.cutoff * coulomb_.cutoff) return 0;
  double energy = coulomb_(norm(separation)).energy;
  if (long_range_ && long_range_->ewald().has_images()) {
    ChargedSlab const& slab = long_range_->ewald().slab;
    energy += slab.from_near_images(coulomb_, separation, a.folded.z, b.folded.z).energy +
              slab.from_near_images(coulomb_, -separation, b.folded.z, a.folded.z).energy;
  }
  return a.charge * b.charge * energy;
}

double TrialWorld::external_energy(Actor actor) const {
  double energy = 0;
  if (long_range_ && long_range_->ewald().has_slab && actor.charge != 0) {
    ChargedSlab const& slab = long_range_->ewald().slab;
    if (!slab.holds(actor.folded.z)) return HUGE_VAL;
    energy = actor.charge * actor.charge *
             slab.from_near_images(coulomb_, {}, actor.folded.z, actor.folded.z).energy;
  }
  if (state_.constraints->empty()) return energy;

  auto const& [scalar, vector] = actor.orientation;
  std::array quaternion{scalar, vector.x, vector.y, vector.z};
  BodyColumns const columns{.id = {&actor.id, 1},
                            .type = {&actor.type, 1},
                            .mass = {&actor.mass, 1},
                            .charge = {&actor.charge, 1},
                            .orientation = {quaternion.data(), 1},
                            .properties = PropertyColumns::from([&](int k) {
                              return k == 0 ? &actor.charge : &actor.kept.values[k];
                            })};
  Body const body{columns, 0, actor.folded, {}};
  for (Surface const& surface : state_.constraints->surfaces) {
    Contact const contact = around_->contact(surface, body, laws_);
    if (contact.violates) return HUGE_VAL;
    energy += contact.energy;
  }
  return energy + around_->field(body, laws_).energy;
}

double TrialWorld::term_energy(Bond const& bond, std::span<Actor const* const> members) const {
  Index const slot = state_.bond_table->slot_of(bond);
  if (slot == not_found) {
    fail(ErrorKind::simulation, "particle ", bond.holder, " holds the bond ", bond.id,
         ", which is not registered");
  }
  BondedEntry entry{.others = {not_found, not_found, not_found},
                    .slot_and_member = BondedEntry::pack(slot, 0)};
  for (int k = 0; k < bond.partner_count(); ++k) entry.others[k] = k + 1;
  auto const arm = [&](Index from, Index to) {
    return box().minimum_image(members[to]->folded - members[from]->folded);
  };
  return std::visit(
      [&]<class Formula>(Formula const& formula) {
        if constexpr (is_charged_bond<Formula>) {
          double const charges = members[0]->charge * members[1]->charge;
          return charged_bond(formula, charges, coulomb_, norm(arm(0, 1))).energy;
        } else {
          auto const term = evaluate_term(entry, 0, formula, arm);
          return term.broken ? HUGE_VAL : term.energy;
        }
      },
      state_.bond_table->entries()[slot].potential);
}

/// Of the terms in which particle k of the cast is the first that is on trial.
double TrialWorld::bonded_energy(Cast const& cast, std::size_t k) const {
  double energy = 0;
  for (Bond const& bond : directory_.bonds_with(cast[k]->id)) {
    std::array<Actor const*, Bond::most_partners + 1> members{};
    std::size_t count = 0;
    bool counts = true;
    bond.for_each_member([&](ParticleId id) {
      Index const slot = slot_of(id);
      Actor const* member = slot == not_found ? nullptr : &actors_[slot];
      if (member != nullptr && member->is_on_trial) {
        std::size_t j = 0;
        while (j < cast.size() && (cast[j] == nullptr || cast[j]->id != id)) ++j;
        member = j >= k && j < cast.size() ? cast[j] : nullptr;
      }
      counts = counts && member != nullptr && !member->is_new;
      members.at(count++) = member;
    });
    if (counts) energy += term_energy(bond, members);
  }
  return energy;
}

double TrialWorld::local_energy(Cast const& cast) const {
  double energy = 0;
  for (std::size_t k = 0; k < cast.size(); ++k) {
    if (cast[k] == nullptr) continue;
    Actor const& one = *cast[k];
    bool const is_charged = one.charge != 0 && coulomb_.cutoff > 0;
    energy += external_energy(one) + bonded_energy(cast, k);
    if (matrix_.class_of(one.type) != matrix_.inert()) {
      cells_.for_each_near(one.folded, [&](Index j) {
        if (!actors_[j].is_on_trial) energy += near_energy(one, actors_[j]);
      });
    }
    if (is_charged) {
      charge_cells_.for_each_near(one.folded, [&](Index j) {
        if (!actors_[j].is_on_trial) energy += coulomb_energy(one, actors_[j]);
      });
    }
    for (std::size_t j = 0; j < k; ++j) {
      if (cast[j] == nullptr) continue;
      energy += near_energy(one, *cast[j]);
      if (is_charged && cast[j]->charge != 0) energy += coulomb_energy(one, *cast[j]);
    }
  }
  return energy;
}

/// What is tied to a particle would have to follow it, and no trial does that.
void TrialWorld::refuse_ties(Trial const& trial) const {
  for (auto const& [slot, after, moves] : trial) {
    if (slot == not_found || (after && !moves) || actors_[slot].is_new) continue;
    auto const is_rigid = [&](Bond const& bond) { return state_.bond_table->is<RigidBond>(bond); };
    Actor const& actor = actors_[slot];
    if (actor.is_tied ||
        (moves && std::ranges::any_of(directory_.bonds_with(actor.id), is_rigid))) {
      fail(ErrorKind::invalid_state, "a trial cannot ", moves ? "move" : "delete", " particle ",
           actor.id, ", which is a virtual site, or has one or a rigid bond");
    }
  }
}

/// Scripts for ESPResSo may rely on each of these, so none is refused.
void TrialWorld::note_oversights(Trial const& trial) {
  for (auto const& [slot, after, moves] : trial) {
    if (after && !moves) continue;
    if (has_field_without_energy_ || (slot != not_found && actors_[slot].has_external_force)) {
      oversight_ =
          "trials do not feel ext_force, Gravity, ForceField or ElectricPlaneWave, which have no "
          "energy, and so sample another distribution than a run; use a field that has one, such "
          "as ExpressionField";
    } else if (slot != not_found && moves && actors_[slot].is_fixed) {
      oversight_ =
          "trials move a particle whatever its 'fix'; give those that must stay another type";
    }
  }
}

double TrialWorld::energy_change(Trial const& trial) {
  refuse_ties(trial);
  note_oversights(trial);
  double change = 0;
  charges_.clear();
  for (bool const is_after : {false, true}) {
    Cast const cast(*this, trial, is_after);
    int const presence = is_after ? 1 : -1;
    change += presence * local_energy(cast);
    for (std::size_t k = 0; long_range_ && k < cast.size(); ++k) {
      Actor const* const one = cast[k];
      if (one != nullptr && one->charge != 0) {
        charges_.push_back({one->folded, one->image, one->charge, presence});
      }
    }
  }
  if (long_range_) change += long_range_->propose(charges_);
  return std::isnan(change) ? HUGE_VAL : change;
}

}  // namespace doppio
