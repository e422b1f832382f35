#pragma once

#include "cuda/device_state.hpp"
#include "gpu/buffer.hpp"

#include <array>
#include <cstddef>

namespace doppio::cuda {

/// The memory of the sort and the lists.
class ListStorage {
 public:
  /// The lists must be built anew afterwards.
  void resize(std::size_t particles, CellGrid const& grid, gpu::Stream const& stream);
  /// Makes room for at least this many chunks, and forgets the old ones.
  void grow(std::size_t chunks);

  Lists lists(Step longest_life) const;
  SortSpace sort_space(bool fills_sorted_index) const;

 private:
  std::array<gpu::Buffer<uint4>, 2> compact_;
  gpu::Buffer<uint4> anchor_;
  gpu::Buffer<uint2> chunks_;
  gpu::Buffer<double> origin_;
  gpu::Buffer<std::uint16_t> classes_;
  gpu::Buffer<Slab> slabs_;

  gpu::Buffer<Ticket> tickets_, tickets_by_cell_;
  gpu::Buffer<Index> sorted_index_, cell_start_;
  gpu::Buffer<int> cell_count_, segment_count_;
};

}  // namespace doppio::cuda
