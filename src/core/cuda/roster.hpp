#pragma once

#include "base/bytes.hpp"
#include "engine/pair_matrix.hpp"
#include "parallel/communicator.hpp"
#include "state/state.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace doppio::cuda {

/// Whether kernels write this column. All the others only the host changes.
inline bool is_dynamic(ColumnId column) { return column_table[column].dynamic; }

/// The particles that a rank knows, ordered by the ranks that have them on the host. An index into
/// them is a *home*. They are its own ones, the residents of its region (see Regions), and those
/// that are linked to a resident.
///
/// The device has the columns that never change during a run for all of them. So a particle
/// travels between devices as a few numbers, whatever its properties, bonds and exclusions.
class Roster {
 public:
  struct Value {
    Index home;
    Vec3d vector;
  };

  Roster(State const& state, Communicator ranks);

  // Collective.
  /// Gathers again if any rank has edited a column that is not dynamic.
  void update();
  /// Gathers those that are around the brick now, for ghosts from so far.
  void renew(double reach);
  /// By home, from a vector for each own particle of each rank.
  std::vector<Vec3d> spread(std::span<Vec3d const> own) const;
  /// For each own particle, from whichever rank gives one.
  std::vector<Vec3d> collect(std::span<Value const> values) const;

  /// On several ranks its dynamic columns are out of date, and only residents have their bonds.
  Particles const& known() const { return is_shared() ? gathered_ : state_.particles; }
  /// By rank, and then the number of all homes.
  std::span<Index const> first_homes() const { return first_homes_; }
  Index first_own_home() const { return first_homes_[ranks_.rank()]; }
  bool is_shared() const { return ranks_.size() > 1; }

  /// Whether `update` would gather.
  bool is_stale() const { return is_shared() && gathered_at_ != static_revision(); }

  // On several ranks.
  /// By home. Only a resident can be owned, since the others may lack partners.
  std::span<char const> is_resident() const { return is_resident_; }
  /// By rank: whether it has a use for the owner of a particle that is known here.
  std::span<char const> is_peer() const { return is_peer_; }

  // Of the whole system.
  std::size_t total() const { return is_shared() ? total_ : state_.particles.size(); }
  std::vector<double> count_classes(PairMatrix const& matrix) const;
  bool has_links() const { return has_links_; }

 private:
  Revision static_revision() const;
  void count_types();
  void take_in(std::span<Bytes const> parts, std::span<Bytes const> notes);

  State const& state_;
  Communicator ranks_;
  double reach_ = 0;
  std::optional<Revision> gathered_at_;

  Particles gathered_;
  std::vector<Index> first_homes_;
  std::vector<char> is_resident_, is_peer_;
  std::vector<std::vector<Index>> sent_;  ///< by rank: the own particles in the order of its homes

  std::size_t total_ = 0;
  std::map<int, double> type_counts_;
  bool has_links_ = false;
};

}  // namespace doppio::cuda
