#pragma once

#include "base/box.hpp"
#include "engine/measurement.hpp"
#include "engine/pair_matrix.hpp"
#include "physics/pair_geometry.hpp"
#include "state/particles.hpp"

#include <cstdint>
#include <vector>

namespace doppio::host {

/// A list of pairs, each evaluated by itself with all that can act between two particles. The first
/// of a pair is owned. The ghosts are numbered after the owned particles.
class SinglePairs {
 public:
  /// Whether each periodic image is a ghost of its own, or the nearest one is taken.
  enum class Images : std::uint8_t { are_ghosts, nearest };

  explicit SinglePairs(Images images) : images_(images) {}

  /// `matrix` must last for as long as the pairs.
  void reset(Particles const& owned, Particles const& ghosts, PairMatrix const& matrix);
  void clear() { pairs_.clear(); }

  int class_of(Index j) const { return classes_[j]; }
  ParticleId id_of(Index j) const { return ids_[j]; }
  PairMatrix::Entry const& entry(Index i, Index j) const {
    return (*matrix_)(classes_[i], classes_[j]);
  }
  bool are_excluded(Particles const& owned, Index i, Index j) const;
  /// Between two that exclude each other, only DPD acts.
  void add(Index i, Index j, bool excluded) { pairs_.push_back({i, j, excluded}); }

  /// Adds to forces and torques. Returns the diagonal of the virial.
  Vec3d add_forces(Particles& owned, Particles& ghosts, Box const& box, PairBath const& bath) const;
  /// Of the radial potentials.
  void measure(Particles const& owned, Particles const& ghosts, Box const& box,
               Measurement& measurement) const;

 private:
  struct Pair {
    Index i, j;
    bool excluded;
  };

  /// Calls `visit(pair, first, second, separation, r)` for each that is within range.
  template <class Visit>
  void for_each(Particles const& owned, Particles const& ghosts, Box const& box, Visit visit) const;

  Images images_;
  PairMatrix const* matrix_ = nullptr;
  std::vector<int> classes_;
  std::vector<ParticleId> ids_;
  std::vector<Pair> pairs_;
};

}  // namespace doppio::host
