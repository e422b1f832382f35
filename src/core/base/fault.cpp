#include "base/fault.hpp"

#include "base/error.hpp"

#include <utility>

namespace doppio {
namespace {

std::string name_of_bond(Fault const& fault) {
  std::string name = concat("bond ", fault.bond, " between particles ", fault.particle);
  ParticleId last = fault.partner;
  for (ParticleId const next : {fault.second_partner, fault.third_partner}) {
    if (next != no_particle) name += concat(", ", std::exchange(last, next));
  }
  return concat(name, " and ", last);
}

}  // namespace

std::string describe(Fault const& fault) {
  auto const bond = name_of_bond(fault);
  char const* const unstable = "; particles may overlap, or the time step may be too large";
  switch (fault.kind) {
    case FaultKind::failed_callback:
      return "a callback has failed";
    case FaultKind::undefined_bond:
      return bond + " is not registered, or not for that many particles";
    case FaultKind::missing_partner:
      return concat(bond, " is broken: particle ", fault.partner, " does not exist");
    case FaultKind::broken_bond:
      if (fault.third_partner != no_particle) {
        return bond + " is broken: three of them lie on a line, so there is no dihedral angle";
      }
      if (fault.second_partner != no_particle) {
        return bond + " is broken: two of them coincide, so there is no angle";
      }
      return bond + " is broken" + unstable;
    case FaultKind::collapsed_bond:
      return bond + " has zero length, so its force has no direction";
    case FaultKind::missing_reference:
      return concat("the reference of the virtual site ", fault.particle,
                    " does not exist, or is virtual itself");
    case FaultKind::inside_surface:
      return concat("particle ", fault.particle, " has violated constraint ", fault.bond,
                    ", which is not penetrable");
    case FaultKind::charge_in_gap:
      return concat("the charged particle ", fault.particle,
                    " has entered ELC's gap; walls must keep charges between z = 0 and the gap");
    case FaultKind::unmet_rigid_bond:
      return concat(
          "RATTLE has not converged for ", bond,
          "; the rigid bonds may contradict each other, or the time step may be too large");
    case FaultKind::collapsed_box:
      return "the piston would leave no volume, or a box edge of less than twice the cutoff; it "
             "may "
             "be too light, or the pressure too high";
    case FaultKind::runaway:
      return concat("particle ", fault.particle, " has run away and was stopped", unstable);
    case FaultKind::beyond_wall:
      return concat("particle ", fault.particle,
                    " is more than a box edge beyond a wall; it may have been placed there, or the "
                    "time step may be too large");
    case FaultKind::depleted_species:
      return concat("a concentration of particle ", fault.particle, " would become negative");
    case FaultKind::infinite_force:
      return concat("the force on particle ", fault.particle, " is not finite", unstable);
  }
  return "unknown fault";
}

}  // namespace doppio
