#pragma once

#include "base/aligned_array.hpp"
#include "engine/pair_matrix.hpp"
#include "neighbors/column_grid.hpp"
#include "state/particles.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace doppio::host {

inline constexpr int cluster_size = 4;

/// A vector for each slot of a cluster: [axis][slot].
template <class T> using ClusterOf = std::array<std::array<T, cluster_size>, 3>;

/// Gives each particle that has a pair potential a slot in a cluster of close neighbours.
///
/// A cluster is up to four particles in a row of a column. Dummies fill its other slots. The owned
/// clusters come first, then those of the ghosts, then a spare one that all inert ghosts share.
///
/// Clusters are bounded in size, so the particles of two that are near each other differ by less
/// than half of `period()` along each axis. Coordinates modulo the period are thus enough, and a
/// dummy that is parked half a period from its cluster is out of every particle's range.
class ClusterLayout {
 public:
  /// The clusters of one column, by ascending z.
  struct Stack {
    ColumnGrid::Cell cell;
    Index begin, end;
    Index heights;                    ///< where it starts in `bottoms()` and `tops()`
    std::array<double, 2> low, high;  ///< the bounds of its particles in x and y
  };

  /// The order that the particles must have for `arrange`. The inert ones come last.
  std::vector<Index> sort(Particles const& owned, PairMatrix const& matrix, double range);
  void arrange(Particles const& owned, Particles const& halo, PairMatrix const& matrix);

  ColumnGrid const& grid() const { return grid_; }
  double range() const { return range_; }
  /// A power of two.
  double period() const { return period_; }

  Index owned_clusters() const { return static_cast<Index>(firsts_.size()) - 1; }
  /// Including the spare one.
  Index clusters() const { return static_cast<Index>(built_at_.size()); }

  /// By ascending cell.
  std::span<Stack const> owned_stacks() const { return std::span(stacks_).first(owned_stacks_); }
  std::span<Stack const> ghost_stacks() const { return std::span(stacks_).subspan(owned_stacks_); }
  /// The lowest and the highest z of each cluster. Infinity follows each stack.
  double const* bottoms() const { return bottoms_.data(); }
  double const* tops() const { return tops_.data(); }

  /// Owned cluster c holds the particles from `firsts()[c]` up to `firsts()[c + 1]`.
  std::span<Index const> firsts() const { return firsts_; }
  int size_of(Index owned_cluster) const {
    return firsts_[owned_cluster + 1] - firsts_[owned_cluster];
  }
  /// Particles are numbered through: the owned ones, then the ghosts. Inert ones get a spare slot.
  std::span<Index const> slots() const { return slots_; }
  std::span<Index const> ghost_slots() const { return slots().subspan(owned_particles_); }

  /// By slot. A dummy has class 0.
  std::uint16_t const* classes() const { return classes_.data(); }
  /// By cluster: the positions at the build.
  ClusterOf<double> const* built_at() const { return built_at_.data(); }

 private:
  void add_stack(Particles const& particles, ColumnGrid::Cell const& cell,
                 std::span<Index const> members, Index* slots);
  void add_classes(Particles const& particles, PairMatrix const& matrix, Index const* slots);

  ColumnGrid grid_;
  double range_ = 0;
  double period_ = 0;
  std::vector<ColumnOrder::Run> owned_columns_;

  std::size_t owned_particles_ = 0;
  std::size_t owned_stacks_ = 0;
  std::vector<Stack> stacks_;
  AlignedArray<double> bottoms_, tops_;
  std::vector<Index> firsts_;
  std::vector<Index> slots_;
  std::vector<std::uint16_t> classes_;
  AlignedArray<ClusterOf<double>> built_at_;
};

}  // namespace doppio::host
