#include "base/fault.hpp"

#include "base/error.hpp"

namespace doppio {

std::string describe(Fault const& fault) {
  auto const bond =
      concat("bond ", fault.bond, " between particles ", fault.particle, " and ", fault.partner);
  char const* const unstable = "; particles may overlap, or the time step may be too large";
  switch (fault.kind) {
    case FaultKind::undefined_bond:
      return bond + " is not registered";
    case FaultKind::missing_partner:
      return concat(bond, " is broken: particle ", fault.partner, " does not exist");
    case FaultKind::broken_bond:
      return bond + " is broken" + unstable;
    case FaultKind::collapsed_bond:
      return bond + " has zero length, so its force has no direction";
    case FaultKind::runaway:
      return concat("particle ", fault.particle, " has run away and was stopped", unstable);
    case FaultKind::infinite_force:
      return concat("the force on particle ", fault.particle, " is not finite", unstable);
  }
  return "unknown fault";
}

}  // namespace doppio
