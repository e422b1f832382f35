#include "cuda/particle_mirror.hpp"

namespace doppio::cuda {
namespace {

/// Those that HomeColumns and SortedColumns have.
constexpr std::array mirrored_columns{
    column::id.id,    column::position.id,       column::image.id,        column::velocity.id,
    column::force.id, column::type.id,           column::molecule.id,     column::mass.id,
    column::fixed.id, column::external_force.id, column::exclusion_row.id};

template <class T>
void copy_column(gpu::Stream const& stream, Column<T> column, Index size, ColumnView<T> to,
                 ColumnView<T const> from) {
  for (int axis = 0; axis < column.info().width; ++axis) {
    stream.copy(to.component(axis), from.component(axis), size * sizeof(T));
  }
}

}  // namespace

template <class T> ColumnView<T> ParticleMirror::by_home(Column<T> column) const {
  return {reinterpret_cast<T*>(by_home_[column.id].data()), stride_};
}

ColumnView<double> ParticleMirror::sorted(ColumnId column, int side) const {
  if (column != column::position.id && column != column::velocity.id) return {};
  auto const& sides = column == column::position.id ? positions_ : velocities_;
  return {sides.data() + 3 * stride_ * side, stride_};
}

template <class T> void ParticleMirror::upload(Column<T> column) {
  bool const exists = particles_.has(column.id);
  by_home_[column.id].resize(exists ? column.info().width * stride_ * sizeof(T) : 0);
  if (exists)
    copy_column(launcher_.stream, column, size_, by_home(column), particles_.read(column));
}

void ParticleMirror::update() {
  // Whatever changes the ids has brought all columns to the host, and made them all stale here.
  if (is_stale(column::id.id)) start_in_home_order();
  for (ColumnId const id : mirrored_columns) {
    if (!is_stale(id)) continue;
    visit_column(id, [&](auto column) { upload(column); });
    if (auto const target = sorted(id, side_)) {
      launch_gather(launcher_, size_, home_.data(), by_home(Column<double>{id}), target);
    }
    if (id == column::exclusion_row.id) {
      exclusions_.assign(particles_.exclusion_pool().entries(), launcher_.stream);
    }
    current_at_[id] = particles_.revision(id);
  }
}

void ParticleMirror::start_in_home_order() {
  size_ = static_cast<Index>(particles_.size());
  stride_ = (particles_.size() / warp_size + 1) * warp_size;
  positions_.resize(2 * 3 * stride_);
  velocities_.resize(2 * 3 * stride_);
  home_.resize(stride_);
  launch_identity(launcher_, size_, home_.data());
}

HomeColumns ParticleMirror::home_columns() const {
  return {.id = by_home(column::id),
          .image = by_home(column::image),
          .force = by_home(column::force),
          .type = by_home(column::type),
          .molecule = by_home(column::molecule),
          .fixed = by_home(column::fixed),
          .exclusion_row = by_home(column::exclusion_row),
          .mass = by_home(column::mass),
          .external_force = by_home(column::external_force),
          .exclusions = exclusions_.data()};
}

SortedColumns ParticleMirror::sorted_columns() const {
  return {.position = {sorted(column::position.id, 0), sorted(column::position.id, 1)},
          .velocity = {sorted(column::velocity.id, 0), sorted(column::velocity.id, 1)},
          .home = home_.data()};
}

void ParticleMirror::mark_written(ColumnId column) {
  particles_.written_by(*this, column);
  current_at_[column] = particles_.revision(column);
}

void ParticleMirror::download(ColumnId column, void* destination, std::size_t stride) {
  if (auto const source = sorted(column, side_)) {
    launch_scatter(launcher_, size_, home_.data(), source, by_home(Column<double>{column}));
  }
  visit_column(column, [&]<class T>(Column<T> typed) {
    copy_column<T>(launcher_.stream, typed, size_, {static_cast<T*>(destination), stride},
                   by_home(typed));
  });
  launcher_.stream.wait();
}

}  // namespace doppio::cuda
