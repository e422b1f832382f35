#pragma once

#include "base/aligned_array.hpp"
#include "base/vector.hpp"
#include "engine/pair_matrix.hpp"
#include "host/simd/cluster_layout.hpp"
#include "state/particles.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace doppio::host {

/// Single pairs, as two lists of slots.
struct SlotPairs {
  std::span<Index const> first, second;

  std::size_t size() const { return first.size(); }
  SlotPairs part(std::size_t begin, std::size_t count) const {
    return {first.subspan(begin, count), second.subspan(begin, count)};
  }
};

/// Sorts single pairs by their classes, so that a batch of them shares its potentials.
class PairGroups {
 public:
  struct Site {
    Vec3d position;
    std::int32_t type_class = 0;
    std::int32_t molecule = 0;
  };
  struct Group {
    int class_a, class_b;
    bool same_molecule;
    SlotPairs pairs;
  };

  /// Takes the present positions. Unless `by_molecule`, all particles count as one molecule.
  void load(ClusterLayout const& layout, Particles const& owned, Particles const& halo,
            PairMatrix const& matrix, bool by_molecule);
  /// By slot.
  std::span<Site const> sites() const { return sites_; }

  /// The time follows the pairs, not the classes. The result lasts until the next call.
  std::span<Group const> sort(SlotPairs const& pairs);

 private:
  std::uint32_t key_of(Index a, Index b) const;

  int classes_ = 0;
  bool is_one_group_ = true;
  std::vector<Site> sites_;

  std::vector<Index> counts_;  ///< by key; zero between calls
  std::vector<std::uint32_t> keys_, keys_in_use_;
  AlignedArray<Index> first_, second_;
  std::vector<Group> groups_;
};

}  // namespace doppio::host
