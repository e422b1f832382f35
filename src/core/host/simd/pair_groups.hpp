#pragma once

#include "base/aligned_array.hpp"
#include "engine/pair_matrix.hpp"
#include "host/simd/cluster_layout.hpp"
#include "host/simd/points.hpp"
#include "state/particles.hpp"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace doppio::host {

/// Sorts single pairs of slots by their classes, so that a batch of them shares its potentials.
class PairGroups {
 public:
  struct Group {
    int class_a, class_b;
    bool same_molecule;
    IndexPairs pairs;
  };

  /// Enough for `sort_places`.
  void load_classes(ClusterLayout const& layout, PairMatrix const& matrix);
  /// Also takes the present positions. Unless `by_molecule`, all particles count as one molecule.
  void load(ClusterLayout const& layout, Particles const& owned, Particles const& halo,
            PairMatrix const& matrix, bool by_molecule);
  /// By slot.
  std::span<Point const> positions() const { return positions_; }

  /// By slot, of a property that some formula reads.
  double const* property(int number) const { return properties_.at(number).data(); }

  /// The time follows the pairs, not the classes. The result lasts until the next call.
  std::span<Group const> sort(IndexPairs pairs);
  /// The same for a number that goes with each pair. A group has those in `pairs.first`.
  std::span<Group const> sort_places(IndexPairs pairs, Index const* places);

 private:
  void load_property(int number, ClusterLayout const& layout, Particles const& owned,
                     Particles const& halo);
  /// A key is twice the place of the two classes in a square table, plus 1 across molecules.
  void set_keys(IndexPairs pairs);
  /// Calls `move(from, to)` for each pair.
  template <class Move> std::span<Group const> sort_by_keys(IndexPairs pairs, Move move);

  int class_count_ = 0;
  bool by_molecule_ = false;
  AlignedArray<Point> positions_;
  std::uint16_t const* classes_ = nullptr;
  std::vector<std::int32_t> molecules_;
  std::array<std::vector<double>, property_count> properties_;

  std::vector<Index> counts_;  ///< by key; zero between calls
  AlignedArray<std::uint32_t> keys_;
  std::vector<std::uint32_t> keys_in_use_;
  AlignedArray<Index> first_, second_;
  std::vector<Group> groups_;
};

}  // namespace doppio::host
