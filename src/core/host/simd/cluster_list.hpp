#pragma once

#include "base/aligned_array.hpp"
#include "host/simd/cluster_layout.hpp"
#include "state/particles.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace doppio::host {

/// A half list with a row for each owned cluster. An entry of a row names a block, which is a
/// cluster or half of one, and stands for the tile of all pairs between the row and that block.
///
/// From its highest bit down, an entry has two flags, a gap and the number of the block. The gap is
/// how far beyond the cutoff the closest pair of the tile was at the build, in ticks, rounded down.
struct ClusterList {
  using Entry = std::int32_t;
  /// Bit `i * block_size + j` says whether slot i of the row and slot j of the block interact.
  using Mask = std::uint16_t;

  /// The entry has the next of the `masks`. It is negative, so no filter by gap drops it.
  static constexpr Entry masked = INT32_MIN;
  /// The entry is the first block of the row's own cluster, and is also masked.
  static constexpr Entry opens_row = 1 << 30;
  /// Fills a row up to whole vectors. Its gap is one that never closes.
  static constexpr Entry padding = opens_row - 1;

  /// Divides the bits of an entry between block and gap, and empties the list.
  void reset(ClusterLayout const& layout, int slots_per_block, double cutoff);
  /// Completes the rows, each of which must start with the blocks of its own cluster: masks the
  /// pairs that are excluded or would count twice, and moves the masked entries to the front.
  void add_masks(ClusterLayout const& layout, Particles const& owned, Particles const& halo);

  Index rows() const { return static_cast<Index>(row_starts.size()) - 1; }
  Entry block_bits() const { return (1 << gap_shift) - 1; }

  int block_size = cluster_size;
  int gap_shift = 0;
  double ticks_per_length = 0;

  AlignedArray<Entry> entries;
  std::vector<std::size_t> row_starts;
  std::vector<Mask> masks;
};

/// Whole rows of a list, without the entries that cannot be in range now.
struct LiveRows {
  /// The entries after the end that a loop may read ahead. They name block 0.
  static constexpr int read_ahead = 4;

  std::span<ClusterList::Entry const> entries;
  ClusterList::Entry block_bits;
};

}  // namespace doppio::host
