#pragma once

#include "engine/pair_matrix.hpp"
#include "engine/surroundings.hpp"
#include "neighbors/point_cells.hpp"
#include "parallel/communicator.hpp"
#include "reactions/long_range.hpp"
#include "state/directory.hpp"
#include "state/state.hpp"

#include <map>
#include <optional>
#include <set>
#include <utility>

namespace doppio {

/// A particle, as far as trials need it.
struct Actor {
  Vec3d folded;
  double charge = 0;
  int type = 0;
  ParticleId id = no_particle;
  bool is_on_trial = false;
  bool is_new = false;  ///< it has no bonds or exclusions, whatever the Directory has for its id
  bool has_moved = false;
  bool is_tied = false;  ///< it is a virtual site, or has one
  bool is_fixed = false, has_external_force = false;
  Vec3i image;
  double mass = 1;
  Quaternion orientation;
  Vec3d velocity;  ///< only if it is new or has moved
  KeptProperties kept = KeptProperties();

  /// A property, for pair formulas.
  double operator[](int property) const { return property == 0 ? charge : kept[property]; }
};

/// What a trial does to one particle.
struct Change {
  Index slot = not_found;      ///< none for one that is created
  std::optional<Actor> after;  ///< none for one that is deleted
  bool moves = false;
};
using Trial = std::vector<Change>;

/// What accepted trials have done, in the order in which it must be repeated.
struct Outcome {
  std::vector<ParticleId> removed;
  std::vector<Actor> edited;
};

/// A copy of all particles on the root, in cells of its own. A trial costs its neighbourhood here,
/// and the true particles learn of the accepted ones afterwards, all at once.
class TrialWorld {
 public:
  /// Both must outlive this.
  TrialWorld(State const& state, Directory const& directory)
      : state_(state), directory_(directory) {}

  /// Collective. Takes the present particles.
  void gather(Communicator const& ranks);

  // All else is for the root.
  /// Follows `gather`.
  void arrange();
  Box const& box() const { return *state_.box; }
  Actor const& operator[](Index slot) const { return actors_[slot]; }
  Index slot_of(ParticleId id) const { return index_.find(id); }
  /// Ascending, so that a random choice does not depend on what has happened before.
  std::span<ParticleId const> ids_of_type(int type) const;
  ParticleId first_free_id(ParticleId start) const { return ids_.first_free(start); }
  /// Whether the charges have grown so much that the solver is to be tuned again.
  bool has_outgrown_solver() const;

  /// Whether `is_too_close(one, other, squared distance)` holds for a particle that the trial
  /// creates, moves or deletes. It must not hold beyond `range`.
  template <class Test> bool finds_contact(Trial const& trial, double range, Test is_too_close);
  /// Of the potential energy. It is infinite where a wall, a bond or ELC's gap forbids the trial.
  double energy_change(Trial const& trial);
  /// Of the trial that was last given to `energy_change`.
  void accept(Trial const& trial);
  /// Since the last call.
  Outcome take_outcome();
  /// What the trials since the last call have ignored although a run heeds it, or null.
  char const* take_oversight() { return std::exchange(oversight_, nullptr); }
  /// Gives the particles that a trial has moved the images next to their bonded partners.
  void keep_molecules_whole(Trial& trial) const;

 private:
  /// The particles of a trial before or after it. While it lives they are marked.
  class Cast {
   public:
    Cast(TrialWorld& world, Trial const& trial, bool is_after);
    Cast(Cast const&) = delete;
    Cast& operator=(Cast const&) = delete;
    ~Cast();
    /// Null for one that is created or deleted, and so is not there.
    Actor const* operator[](std::size_t k) const;
    std::size_t size() const { return trial_.size(); }

   private:
    TrialWorld& world_;
    Trial const& trial_;
    bool is_after_;
  };

  void sort_into_cells(double range);
  void enter(Index slot);
  void leave(Index slot);
  void insert(Actor const& actor);
  void erase(ParticleId id);

  void refuse_ties(Trial const& trial) const;
  void note_oversights(Trial const& trial);
  double local_energy(Cast const& cast) const;
  double near_energy(Actor const& a, Actor const& b) const;
  double coulomb_energy(Actor const& a, Actor const& b) const;
  double external_energy(Actor actor) const;
  double bonded_energy(Cast const& cast, std::size_t k) const;
  double term_energy(Bond const& bond, std::span<Actor const* const> members) const;

  State const& state_;
  Directory const& directory_;
  PairMatrix matrix_;
  HostSurroundings surroundings_;
  Surroundings const* around_ = nullptr;
  Laws laws_;
  CoulombPair coulomb_;
  std::optional<LongRange> long_range_;
  std::vector<LongRange::Charge> charges_;

  std::vector<Actor> actors_;
  std::vector<ParticleId> references_;  ///< of virtual sites
  IdIndex index_;
  IdSet ids_;
  std::map<int, std::vector<ParticleId>> by_type_;
  double range_ = 0;
  PointCells cells_, charge_cells_;
  double squared_charges_ = 0, squared_charges_at_start_ = 0;

  std::vector<ParticleId> removed_;
  std::set<ParticleId> edited_;
  bool has_field_without_energy_ = false;
  char const* oversight_ = nullptr;
};

template <class Test>
bool TrialWorld::finds_contact(Trial const& trial, double range, Test is_too_close) {
  if (range <= 0) return false;
  if (range > range_) sort_into_cells(range);
  bool is_found = false;
  // Each is tested in the state that it is part of, so that a trial and its reverse fare alike.
  for (bool const is_after : {false, true}) {
    Cast const cast(*this, trial, is_after);
    for (std::size_t k = 0; k < cast.size(); ++k) {
      Change const& change = trial[k];
      if (is_after ? !change.moves : change.after.has_value()) continue;
      Actor const& one = *cast[k];
      auto const test = [&](Actor const& other) {
        is_found = is_found ||
                   is_too_close(one, other, norm2(box().minimum_image(one.folded - other.folded)));
      };
      cells_.for_each_near(one.folded, [&](Index j) {
        if (!actors_[j].is_on_trial) test(actors_[j]);
      });
      for (std::size_t j = 0; j < cast.size(); ++j) {
        if (j != k && cast[j] != nullptr) test(*cast[j]);
      }
    }
  }
  return is_found;
}

}  // namespace doppio
