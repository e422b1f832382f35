#include "reactions/monte_carlo.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <numbers>

namespace doppio {
namespace {

/// How many of a type one side of a reaction has.
int count_of(int type, std::vector<int> const& types, std::vector<int> const& coefficients) {
  int count = 0;
  for (std::size_t k = 0; k < types.size(); ++k) count += types[k] == type ? coefficients[k] : 0;
  return count;
}

}  // namespace

std::map<int, int> Reaction::net_changes() const {
  std::map<int, int> changes;
  for (std::size_t k = 0; k < reactant_types.size(); ++k)
    changes[reactant_types[k]] -= reactant_coefficients[k];
  for (std::size_t k = 0; k < product_types.size(); ++k)
    changes[product_types[k]] += product_coefficients[k];
  return changes;
}

Vec3d Region::draw(Box const& box, RandomStream& random) const {
  Vec3d const shares = random.in_unit_cube();
  Vec3d point = times(shares, box.edges);
  if (slab) point.z = std::lerp((*slab)[0], (*slab)[1], shares.z);
  if (cylinder) {
    auto const [x, y, radius] = *cylinder;
    double const phi = 2 * std::numbers::pi * shares.y;
    point.x = x + radius * std::sqrt(shares.x) * std::cos(phi);
    point.y = y + radius * std::sqrt(shares.x) * std::sin(phi);
  }
  return Box{box.edges, box.periodic}.folded(point);
}

Index MonteCarlo::pick(TrialWorld const& world, int type) {
  auto const ids = world.ids_of_type(type);
  while (true) {
    Index const slot = world.slot_of(ids[random.below(ids.size())]);
    if (std::ranges::count(trial_, slot, &Change::slot) == 0) return slot;
  }
}

void MonteCarlo::relocate(Actor& actor, Box const& box) {
  actor.folded = region.draw(box, random);
  actor.image = {};
  actor.velocity = std::sqrt(kT / actor.mass) * random.normal_vector();
  actor.has_moved = true;
}

bool MonteCarlo::compose(TrialWorld const& world, Reaction const& reaction) {
  auto const& [reactants, taken, products, given, gamma, attempted, accepted] = reaction;
  for (int const type : reactants) {
    if (std::ssize(world.ids_of_type(type)) < count_of(type, reactants, taken)) return false;
  }
  trial_.clear();
  ParticleId last_id = no_particle;
  for (std::size_t k = 0; k < std::max(reactants.size(), products.size()); ++k) {
    int const going = k < reactants.size() ? taken[k] : 0;
    int const coming = k < products.size() ? given[k] : 0;
    for (int n = 0; n < std::max(going, coming); ++n) {
      Change change{.slot = n < going ? pick(world, reactants[k]) : not_found, .moves = n >= going};
      if (n < coming) {
        Actor actor = change.moves ? Actor{.is_new = true} : world[change.slot];
        actor.type = products[k];
        actor.charge = charges.at(actor.type);
        if (change.moves) {
          actor.id = last_id = world.first_free_id(last_id + 1);
          relocate(actor, world.box());
        }
        change.after = actor;
      }
      trial_.push_back(change);
    }
  }
  return true;
}

bool MonteCarlo::finds_contact(TrialWorld& world) const {
  double range = exclusion_range;
  for (auto const& [type, radius] : exclusion_radii) range = std::max(range, 2 * radius);
  return world.finds_contact(trial_, range, [&](Actor const& one, Actor const& other, double r2) {
    double least = exclusion_range;
    if (auto const own = exclusion_radii.find(one.type); own != exclusion_radii.end()) {
      auto const theirs = exclusion_radii.find(other.type);
      if (theirs != exclusion_radii.end())
        least = theirs->second > 0 ? own->second + theirs->second : 0;
      if (own->second == 0) least = 0;
    }
    return r2 < least * least;
  });
}

double MonteCarlo::boltzmann_exponent(double energy_change) const {
  return energy_change == 0 ? 0 : -energy_change / kT;  // which may be zero
}

std::optional<MonteCarlo::Proposal> MonteCarlo::propose(TrialWorld& world) {
  if (reactions.empty())
    fail(ErrorKind::invalid_state, "there is no reaction; call add_reaction()");
  auto const direction = static_cast<int>(random.below(reactions.size()));
  ++reactions[direction].attempted;
  if (!compose(world, reactions[direction]) || finds_contact(world)) return std::nullopt;
  return Proposal{direction, world.energy_change(trial_)};
}

double MonteCarlo::probability(TrialWorld const& world, Proposal const& proposal) const {
  Reaction const& reaction = reactions.at(proposal.direction);
  auto const count = [&](int type) { return static_cast<double>(world.ids_of_type(type).size()); };
  double exponent = std::log(reaction.gamma) + boltzmann_exponent(proposal.energy_change);
  if (pH) {
    exponent += (proposal.direction % 2 == 0 ? 1 : -1) * std::numbers::ln10 * *pH;
    return count(reaction.reactant_types[0]) / (count(reaction.product_types[0]) + 1) *
           std::exp(exponent);
  }
  double const room = volume.value_or(world.box().volume());
  for (auto const& [type, change] : reaction.net_changes()) {
    for (int n = 1; n <= change; ++n) exponent += std::log(room / (count(type) + n));
    for (int n = 0; n > change; --n) exponent += std::log(std::max(count(type) + n, 0.0) / room);
  }
  return std::exp(exponent);
}

void MonteCarlo::conclude(TrialWorld& world, Proposal const& proposal, double probability) {
  if (!(random.uniform() < probability)) return;
  world.accept(trial_);
  ++reactions[proposal.direction].accepted;
}

double MonteCarlo::insertion_energy(TrialWorld& world, int direction) {
  if (!compose(world, reactions.at(direction))) {
    fail(ErrorKind::invalid_state, "there are too few reactants for this reaction");
  }
  return world.energy_change(trial_);
}

bool MonteCarlo::displace(TrialWorld& world, int type, int count) {
  if (count == 0 || std::ssize(world.ids_of_type(type)) < count) return false;
  trial_.clear();
  for (int n = 0; n < count; ++n) {
    Index const slot = pick(world, type);
    Actor actor = world[slot];
    relocate(actor, world.box());
    trial_.push_back({slot, actor, true});
  }
  if (finds_contact(world)) return false;
  world.keep_molecules_whole(trial_);
  double const exponent = boltzmann_exponent(world.energy_change(trial_));
  bool const is_accepted = random.uniform() < std::exp(exponent);
  if (is_accepted) world.accept(trial_);
  return is_accepted;
}

}  // namespace doppio
