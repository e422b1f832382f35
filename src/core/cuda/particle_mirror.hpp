#pragma once

#include "cuda/device_state.hpp"
#include "cuda/kernels/kernels.hpp"
#include "gpu/buffer.hpp"
#include "state/particles.hpp"

#include <array>
#include <cstddef>
#include <optional>

namespace doppio::cuda {

/// The particle columns on the device. A column crosses the bus only when the other side has
/// written it since, and this side needs it.
class ParticleMirror final : public ColumnSource {
 public:
  ParticleMirror(Particles& particles, Launcher const& launcher)
      : particles_(particles), launcher_(launcher) {}

  /// Uploads the columns that the host has written.
  void update();
  HomeColumns home_columns() const;
  SortedColumns sorted_columns() const;

  /// Says which side of the sorted columns is the present one.
  void set_side(int side) { side_ = side; }
  /// Declares that kernels have written the column.
  void mark_written(ColumnId column);

  void download(ColumnId column, void* destination, std::size_t stride) override;

 private:
  bool is_stale(ColumnId column) const {
    return current_at_[column] != particles_.revision(column);
  }
  void start_in_home_order();
  template <class T> void upload(Column<T> column);
  template <class T> ColumnView<T> by_home(Column<T> column) const;
  /// Null unless the column is one of those that are kept sorted.
  ColumnView<double> sorted(ColumnId column, int side) const;

  Particles& particles_;
  Launcher const& launcher_;

  Index size_ = 0;
  std::size_t stride_ = 0;
  int side_ = 0;
  std::array<std::optional<Revision>, column_table.size()> current_at_;
  /// The sorted columns pass through here on their way to and from the host.
  std::array<gpu::Buffer<std::byte>, column_table.size()> by_home_;
  gpu::Buffer<ParticleId> exclusions_;
  gpu::Buffer<double> positions_, velocities_;  ///< both sides
  gpu::Buffer<Index> home_;
};

}  // namespace doppio::cuda
