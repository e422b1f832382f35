#include "host/simd/cluster_list.hpp"

#include "base/error.hpp"
#include "state/id_index.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

namespace doppio::host {
namespace {

using Mask = ClusterList::Mask;

constexpr int entry_bits = 30;
constexpr int most_gap_bits = 8;
constexpr int fewest_gap_bits = 2;

/// The pairs with i < j between a cluster of `count` particles and its own block from `first` on.
Mask upper_triangle(int count, int first, int block_size) {
  unsigned mask = 0;
  for (int i = 0; i < count; ++i) {
    for (int j = std::max(i + 1, first); j < std::min(count, first + block_size); ++j) {
      mask |= 1U << (i * block_size + j - first);
    }
  }
  return static_cast<Mask>(mask);
}

/// The slots of a particle and of all its ghosts.
class SlotsById {
 public:
  SlotsById(ClusterLayout const& layout, Particles const& owned, Particles const& halo)
      : layout_(layout), owned_(owned.index()), next_image_(halo.size(), not_found) {
    auto const id = halo.read(column::id);
    for (Index ghost = 0; ghost < std::ssize(halo); ++ghost) {
      if (Index const known = ghosts_.find(id(ghost)); known != not_found) {
        next_image_[ghost] = std::exchange(first_image_[known], ghost);
      } else {
        ghosts_.push_back(id(ghost));
        first_image_.push_back(ghost);
      }
    }
  }

  template <class Visit> void for_each(ParticleId id, Visit visit) const {
    if (Index const i = owned_.find(id); i != not_found) visit(layout_.slots()[i]);
    Index const known = ghosts_.find(id);
    if (known == not_found) return;
    for (Index ghost = first_image_[known]; ghost != not_found; ghost = next_image_[ghost]) {
      visit(layout_.ghost_slots()[ghost]);
    }
  }

 private:
  ClusterLayout const& layout_;
  IdIndex const& owned_;
  IdIndex ghosts_;
  std::vector<Index> first_image_, next_image_;
};

/// The excluded pairs of one row at a time, by block.
class RowExclusions {
 public:
  RowExclusions(ClusterLayout const& layout, Particles const& owned, Particles const& halo,
                int block_size)
      : layout_(layout),
        owned_(owned),
        slots_(layout, owned, halo),
        block_size_(block_size),
        block_shift_(std::countr_zero(static_cast<unsigned>(block_size))),
        excluded_(layout.clusters() * (cluster_size / block_size)) {}

  /// Returns whether the row has any.
  bool move_to(Index row) {
    for (Index const block : marked_) excluded_[block] = 0;
    marked_.clear();
    for (int i = 0; i < layout_.size_of(row); ++i) {
      for (ParticleId const id : owned_.exclusions(layout_.firsts()[row] + i)) {
        slots_.for_each(id, [&](Index slot) {
          marked_.push_back(slot >> block_shift_);
          excluded_[marked_.back()] |= 1U << (i * block_size_ + (slot & (block_size_ - 1)));
        });
      }
    }
    return !marked_.empty();
  }

  Mask in(Index block) const { return excluded_[block]; }

 private:
  ClusterLayout const& layout_;
  Particles const& owned_;
  SlotsById slots_;
  int block_size_, block_shift_;
  std::vector<Mask> excluded_;
  std::vector<Index> marked_;
};

}  // namespace

void ClusterList::reset(ClusterLayout const& layout, int slots_per_block, double cutoff) {
  block_size = slots_per_block;
  auto const blocks = static_cast<std::size_t>(layout.clusters()) * (cluster_size / block_size);
  gap_shift = std::max(entry_bits - most_gap_bits, static_cast<int>(std::bit_width(blocks)));
  if (gap_shift > entry_bits - fewest_gap_bits) {
    fail(ErrorKind::simulation, "there are too many particles on one rank; use more ranks");
  }
  // The highest value is kept for the limit of a filter. A tick stays well above float's rounding.
  int const ticks = (1 << (entry_bits - gap_shift)) - 2;
  ticks_per_length = ticks / std::max(layout.range() - cutoff, 1e-3 * cutoff);
  entries.resize(0);
  row_starts.assign(1, 0);
  masks.clear();
}

void ClusterList::add_masks(ClusterLayout const& layout, Particles const& owned,
                            Particles const& halo) {
  int const own_blocks = cluster_size / block_size;
  std::array<std::array<Mask, cluster_size>, cluster_size + 1> triangles{};
  for (int count = 1; count <= cluster_size; ++count) {
    for (int k = 0; k < own_blocks; ++k) {
      triangles[count][k] = upper_triangle(count, k * block_size, block_size);
    }
  }
  std::optional<RowExclusions> exclusions;
  if (owned.has(column::exclusion_row.id)) exclusions.emplace(layout, owned, halo, block_size);

  for (Index row = 0; row < rows(); ++row) {
    bool const excludes = exclusions && exclusions->move_to(row);
    Entry* front = &entries[row_starts[row]];
    *front |= opens_row;
    for (int k = 0; k < own_blocks; ++k) {
      Mask const excluded = excludes ? exclusions->in(row * own_blocks + k) : 0;
      masks.push_back(triangles[layout.size_of(row)][k] & ~excluded);
      *front++ |= masked;
    }
    if (!excludes) continue;
    for (Entry* entry = front; entry != &entries[row_starts[row + 1]]; ++entry) {
      if (*entry == padding) break;
      Index const block = *entry & block_bits();
      if (exclusions->in(block) == 0) continue;
      masks.push_back(~exclusions->in(block));
      *entry = *front;
      *front++ = masked | block;
    }
  }
}

}  // namespace doppio::host
