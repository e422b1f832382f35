#pragma once

#include "base/limits.hpp"

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

namespace doppio {

/// In the order of cause before effect: of several faults in one step, the lowest is reported.
enum class FaultKind : std::uint8_t {
  failed_callback,    ///< its force is left out
  undefined_bond,     ///< the bond's id is not registered for that number of particles
  missing_partner,    ///< the bond names a particle that does not exist
  broken_bond,        ///< the bond exerts no force for as long as it is broken
  collapsed_bond,     ///< zero length, so that the force has no direction
  missing_reference,  ///< the virtual site stays where it is
  inside_surface,     ///< the particle feels nothing of the constraint whose place is in `bond`
  charge_in_gap,      ///< of ELC
  unmet_rigid_bond,   ///< RATTLE has given up
  collapsed_box,      ///< the box stays as it is, and the piston is stopped
  runaway,            ///< the particle stays where it is, and its velocity is set to zero
  beyond_wall,        ///< the same
  infinite_force,     ///< the force is set to zero
  depleted_species,   ///< the one whose place is in `bond`; no species changes in this step
};

/// Something wrong that a loop has found. The loop puts the particle into a finite state and goes
/// on, so that all ranks finish the step together and the system stays usable.
struct Fault {
  FaultKind kind{};
  ParticleId particle = no_particle;        ///< of a bond, the holder
  ParticleId partner = no_particle;         ///< the missing one, if any, else the first
  int bond = -1;                            ///< or the place of a surface or a species
  ParticleId second_partner = no_particle;  ///< of an angle or a dihedral
  ParticleId third_partner = no_particle;   ///< of a dihedral

  auto operator<=>(Fault const&) const = default;
};

/// Keeps the lowest fault, which depends neither on the order of the loops nor on the ranks.
class FaultLog {
 public:
  void report(Fault const& fault) {
    if (!lowest_ || fault < *lowest_) lowest_ = fault;
  }
  std::optional<Fault> const& lowest() const { return lowest_; }

 private:
  std::optional<Fault> lowest_;
};

/// What happened and its likely cause, for the user.
std::string describe(Fault const& fault);

}  // namespace doppio
