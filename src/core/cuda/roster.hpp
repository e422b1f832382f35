#pragma once

#include "parallel/communicator.hpp"
#include "state/particles.hpp"

#include <optional>
#include <span>
#include <vector>

namespace doppio::cuda {

/// Whether kernels write this column. All the others only the host changes.
inline bool is_dynamic(ColumnId column) { return column_table[column].dynamic; }

/// The host's particles of all ranks, one rank after the other. An index into them is a *home*.
///
/// Every device has the columns that never change during a run for all of them. So a particle
/// travels between devices as a few numbers, whatever its properties, bonds and exclusions.
class Roster {
 public:
  Roster(Particles const& own, Communicator ranks);

  /// Collective. Gathers again if any rank has edited a column that is not dynamic.
  void update();

  /// On several ranks its dynamic columns are out of date.
  Particles const& everyone() const { return ranks_.size() == 1 ? own_ : gathered_; }
  /// By rank, and then the number of all particles.
  std::span<Index const> first_homes() const { return first_homes_; }
  Index first_own_home() const { return first_homes_[ranks_.rank()]; }
  bool is_shared() const { return ranks_.size() > 1; }

 private:
  Revision static_revision() const;
  void gather();

  Particles const& own_;
  Communicator ranks_;
  Particles gathered_;
  std::vector<Index> first_homes_;
  std::optional<Revision> gathered_at_;
};

}  // namespace doppio::cuda
