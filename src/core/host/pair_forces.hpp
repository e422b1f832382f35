#pragma once

#include "decomposition/domain_grid.hpp"
#include "decomposition/ghosts.hpp"
#include "host/giant_pairs.hpp"
#include "host/loops.hpp"
#include "host/scalar/pair_loop.hpp"
#include "host/single_pairs.hpp"
#include "parallel/communicator.hpp"
#include "state/state.hpp"

#include <memory>
#include <optional>
#include <vector>

namespace doppio::host {

/// All pair forces on the host: hands each pair of classes to the loop that suits it, and keeps the
/// ghosts of those loops. All but `track` and the accessors is collective.
class PairForces {
 public:
  PairForces(State& state, Communicator ranks, std::unique_ptr<PairLoop> loop)
      : state_(state), ranks_(std::move(ranks)), usual_loop_(std::move(loop)) {}

  bool any() const { return has_near_pairs() || has_giants_; }
  double skin() const { return skin_; }
  PairMatrix const& matrix() const { return matrix_; }

  /// Sorts the particles, which are in their domains. Unless `was_edited`, the types and potentials
  /// are those of the last time.
  void rebuild(DomainGrid const& grid, bool was_edited);
  /// How far an owned particle or an image of one has moved since then, at most.
  double track();
  /// Brings the ghosts up to date. `farthest` is the maximum of `track` over all ranks.
  void follow(double farthest);

  /// Overwrites the forces, and adds to the torques.
  void set_forces(PairBath const& bath, bool weighs_virial);
  /// The diagonal of this rank's share, from the last `set_forces` that has weighed it.
  Vec3d const& virial() const { return virial_; }
  void measure(Measurement& measurement);

 private:
  bool has_near_pairs() const { return near_matrix_.longest_range() > 0; }
  PairLoop& loop() { return has_torques_ ? scalar_loop_ : *usual_loop_; }

  void share_out_classes();
  void list_excluded_friction();
  /// Gives ghosts what the forces need beside positions.
  void prepare(Ghosts& ghosts, PairBath const& bath);
  void return_sums(Ghosts& ghosts);

  State& state_;
  Communicator ranks_;
  std::unique_ptr<PairLoop> usual_loop_;
  ScalarPairLoop scalar_loop_;  ///< the only one that has torques

  PairMatrix matrix_;
  PairMatrix near_matrix_;      ///< without the giants, and the types that no particle has
  std::vector<double> counts_;  ///< by class, of all ranks
  std::vector<bool> is_giant_;
  bool has_giants_ = false, has_torques_ = false, has_friction_ = false;

  Ghosts halo_;
  SinglePairs excluded_friction_{SinglePairs::Images::are_ghosts};
  GiantPairs giants_;
  Box built_in_;
  double skin_ = 0, farthest_ = 0;
  Vec3d virial_;
};

}  // namespace doppio::host
