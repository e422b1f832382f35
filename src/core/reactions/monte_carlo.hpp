#pragma once

#include "base/random_stream.hpp"
#include "reactions/trial_world.hpp"

#include <map>
#include <optional>
#include <vector>

namespace doppio {

/// One direction of a reaction.
struct Reaction {
  std::vector<int> reactant_types, reactant_coefficients, product_types, product_coefficients;
  double gamma = 1;
  std::int64_t attempted = 0, accepted = 0;

  Reaction reversed() const {
    return {product_types, product_coefficients, reactant_types, reactant_coefficients, 1 / gamma};
  }
  /// The change in the number of each type that takes part.
  std::map<int, int> net_changes() const;
};

/// Where trials put particles.
struct Region {
  std::optional<std::array<double, 2>> slab;      ///< its ends along z
  std::optional<std::array<double, 3>> cylinder;  ///< x and y of its axis, and its radius

  Vec3d draw(Box const& box, RandomStream& random) const;
};

/// The moves of the reaction ensemble (Smith and Triska 1994, Johnson et al. 1994), of constant pH
/// (Reed and Reed 1992) and of Widom's insertion. It works on the root.
class MonteCarlo {
 public:
  double kT = 0;
  double exclusion_range = 0;
  std::map<int, double> exclusion_radii;  ///< by type
  std::optional<double> pH;
  std::optional<double> volume;  ///< else that of the box
  Region region;
  std::vector<Reaction> reactions;  ///< each forward, then in reverse
  std::map<int, double> charges;    ///< by type
  RandomStream random;

  struct Proposal {
    int direction;
    double energy_change;
  };
  /// Makes a trial of a random direction. Empty if it has been rejected already.
  std::optional<Proposal> propose(TrialWorld& world);
  /// For the counts and the box that the world has. It may be above 1.
  double probability(TrialWorld const& world, Proposal const& proposal) const;
  /// Ends the trial of the last proposal.
  void conclude(TrialWorld& world, Proposal const& proposal, double probability);

  /// The change of the energy in a trial that is never accepted.
  double insertion_energy(TrialWorld& world, int direction);
  /// Puts `count` particles elsewhere, and returns whether that was accepted.
  bool displace(TrialWorld& world, int type, int count);

 private:
  /// False if there are too few reactants.
  bool compose(TrialWorld const& world, Reaction const& reaction);
  /// One that is not yet part of the trial.
  Index pick(TrialWorld const& world, int type);
  void relocate(Actor& actor, Box const& box);
  bool finds_contact(TrialWorld& world) const;
  double boltzmann_exponent(double energy_change) const;

  Trial trial_;
};

}  // namespace doppio
