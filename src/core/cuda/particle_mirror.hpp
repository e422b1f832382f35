#pragma once

#include "cuda/device_state.hpp"
#include "cuda/kernels/exchange.hpp"
#include "cuda/kernels/kernels.hpp"
#include "cuda/roster.hpp"
#include "engine/body.hpp"
#include "gpu/buffer.hpp"
#include "state/particles.hpp"

#include <array>
#include <cstddef>
#include <optional>
#include <span>

namespace doppio::cuda {

/// The particle columns on the device. A column crosses the bus only when the other side has
/// written it since, and this side needs it.
///
/// On several ranks a dynamic column crosses only for this rank's own homes, and the Domain keeps
/// the sorted columns in step with those by home.
class ParticleMirror final : public ColumnSource {
 public:
  ParticleMirror(Particles& own, Roster const& roster, Launcher const& launcher)
      : own_(own), roster_(roster), launcher_(launcher) {}

  /// Uploads the columns that the host has written. Returns whether a dynamic one was among them.
  bool update();
  /// What `update` would return.
  bool awaits_dynamic_upload() const;
  /// Null if the column does not exist. Positions and velocities need `bring_home` first.
  template <class T> ColumnView<T> by_home(Column<T> column) const {
    return {reinterpret_cast<T*>(by_home_[column.id].data()), stride_};
  }
  /// From and to the sorted order, if the column has its present values there.
  void bring_home(ColumnId column) const;
  void take_from_home(ColumnId column) const;
  HomeColumns home_columns() const;
  SortedColumns sorted_columns() const;
  BodyColumns body_columns() const;
  /// Of those of the columns that exist. Velocities are the sorted ones, and all else is by home.
  Components components(std::span<ColumnId const> columns, int side) const;
  /// The optional columns that kernels write.
  Components luggage() const;

  /// Says which side of the sorted columns is the present one.
  void set_side(int side) { side_ = side; }
  /// Declares that kernels have written the column.
  void mark_written(ColumnId column);
  void mark_all_written();

  void download(ColumnId column, void* destination, std::size_t stride) override;

 private:
  Particles const& source_of(ColumnId column) const {
    return is_dynamic(column) ? own_ : roster_.known();
  }
  bool is_stale(ColumnId column) const {
    return current_at_[column] != source_of(column).revision(column);
  }
  void start_in_home_order();
  template <class T> void upload(Column<T> column);
  ColumnView<double> sorted(gpu::Buffer<double> const& sides, int side) const;
  /// Null unless the present values of the column are sorted ones.
  ColumnView<double> present(ColumnId column) const;

  Particles& own_;
  Roster const& roster_;
  Launcher const& launcher_;

  Index first_own_ = 0, own_size_ = 0;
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
