#include "cuda/list_storage.hpp"

namespace doppio::cuda {
namespace {

/// Each segment adds up the counts of all before it.
constexpr std::size_t most_segments = 2048;

/// The search tests four candidates at a time.
constexpr std::size_t search_overrun = 3;

std::size_t divided_upward(std::size_t count, std::size_t divisor) {
  return (count + divisor - 1) / divisor;
}

}  // namespace

void ListStorage::resize(std::size_t particles, CellGrid const& grid, gpu::Stream const& stream) {
  for (auto& side : compact_) side.assign_zeros(particles + search_overrun, stream);
  anchor_.resize(particles);
  origin_.resize(3 * warp_size * divided_upward(particles, warp_size));
  classes_.assign_zeros(particles, stream);
  slabs_.resize(divided_upward(particles, warp_size));
  tickets_.resize(particles);
  tickets_by_cell_.resize(particles);
  sorted_index_.assign_zeros(particles, stream);

  std::size_t const cells = grid.size() + 1;
  std::size_t const segment_size = warp_size * divided_upward(cells, warp_size * most_segments);
  std::size_t const segments = divided_upward(cells, segment_size);
  cell_start_.resize(segments * segment_size);
  cell_count_.assign_zeros(segments * segment_size, stream);
  segment_count_.assign_zeros(segments, stream);
}

void ListStorage::grow(std::size_t chunks) {
  // Small lists fluctuate more, in proportion.
  std::size_t const room_to_fluctuate = chunks / 8 + 1024;
  chunks_.resize(chunks + room_to_fluctuate);
}

Lists ListStorage::lists(Step longest_life) const {
  return {.compact = {compact_[0].data(), compact_[1].data()},
          .anchor = anchor_.data(),
          .origin = {origin_.data(), origin_.size() / 3},
          .classes = classes_.data(),
          .slabs = slabs_.data(),
          .chunks = chunks_.data(),
          .capacity = chunks_.size(),
          .longest_life = longest_life};
}

SortSpace ListStorage::sort_space(bool fills_sorted_index) const {
  return {.tickets = tickets_.data(),
          .tickets_by_cell = tickets_by_cell_.data(),
          .sorted_index = sorted_index_.data(),
          .cell_count = cell_count_.data(),
          .segment_count = segment_count_.data(),
          .cell_start = cell_start_.data(),
          .segments = static_cast<int>(segment_count_.size()),
          .segment_size = static_cast<int>(cell_count_.size() / segment_count_.size()),
          .fills_sorted_index = fills_sorted_index};
}

}  // namespace doppio::cuda
