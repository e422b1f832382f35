#include "cuda/particle_mirror.hpp"

#include <vector>

namespace doppio::cuda {
namespace {

template <class T>
void copy_column(gpu::Stream const& stream, Column<T> column, std::size_t size, ColumnView<T> to,
                 ColumnView<T const> from) {
  for (int axis = 0; axis < column.info().width; ++axis) {
    stream.copy(to.component(axis), from.component(axis), size * sizeof(T));
  }
}

}  // namespace

ColumnView<double> ParticleMirror::sorted(gpu::Buffer<double> const& sides, int side) const {
  return {sides.data() + 3 * stride_ * side, stride_};
}

ColumnView<double> ParticleMirror::present(ColumnId column) const {
  if (roster_.is_shared()) return {};
  if (column == column::position.id) return sorted(positions_, side_);
  return column == column::velocity.id ? sorted(velocities_, side_) : ColumnView<double>();
}

template <class T> void ParticleMirror::upload(Column<T> column) {
  Particles const& source = source_of(column.id);
  bool const exists = source.has(column.id);
  by_home_[column.id].resize(exists ? column.info().width * stride_ * sizeof(T) : 0);
  if (!exists) return;
  copy_column(launcher_.stream, column, source.size(),
              by_home(column).from(is_dynamic(column.id) ? first_own_ : 0), source.read(column));
}

bool ParticleMirror::update() {
  // Whatever changes the ids has brought all columns to the host.
  if (is_stale(column::id.id)) start_in_home_order();
  bool any_dynamic = false;
  for (ColumnId id = 0; id < column_table.size(); ++id) {
    if (id == column::bond_row.id || !is_stale(id)) continue;  // BondTables has the bonds
    any_dynamic |= is_dynamic(id);
    visit_column(id, [&](auto column) { upload(column); });
    take_from_home(id);
    if (id == column::exclusion_row.id) {
      exclusions_.assign(roster_.known().exclusion_pool().entries(), launcher_.stream);
    }
    current_at_[id] = source_of(id).revision(id);
  }
  return any_dynamic;
}

bool ParticleMirror::awaits_dynamic_upload() const {
  for (ColumnId id = 0; id < column_table.size(); ++id) {
    if (is_dynamic(id) && is_stale(id)) return true;
  }
  return false;
}

void ParticleMirror::start_in_home_order() {
  current_at_ = {};
  first_own_ = roster_.first_own_home();
  own_size_ = static_cast<Index>(own_.size());
  stride_ = (roster_.known().size() / warp_size + 1) * warp_size;
  positions_.resize(2 * 3 * stride_);
  velocities_.resize(2 * 3 * stride_);
  home_.resize(stride_);
  launch_count_up(launcher_, 0, own_size_, home_.data());
}

HomeColumns ParticleMirror::home_columns() const {
  return {.id = by_home(column::id),
          .image = by_home(column::image),
          .force = by_home(column::force),
          .position = by_home(column::position),
          .velocity = by_home(column::velocity),
          .type = by_home(column::type),
          .molecule = by_home(column::molecule),
          .fixed = by_home(column::fixed),
          .propagation = by_home(column::propagation),
          .exclusion_row = by_home(column::exclusion_row),
          .mass = by_home(column::mass),
          .external_force = by_home(column::external_force),
          .charge = by_home(column::charge),
          .exclusions = exclusions_.data()};
}

SortedColumns ParticleMirror::sorted_columns() const {
  return {.position = {sorted(positions_, 0), sorted(positions_, 1)},
          .velocity = {sorted(velocities_, 0), sorted(velocities_, 1)},
          .home = home_.data()};
}

BodyColumns ParticleMirror::body_columns() const {
  return BodyColumns::from([this](auto column) { return this->by_home(column); });
}

Components ParticleMirror::components(std::span<ColumnId const> columns, int side) const {
  Components all{};
  for (ColumnId const id : columns) {
    visit_column(id, [&]<class T>(Column<T> column) {
      for (int axis = 0; own_.has(id) && axis < column.info().width; ++axis) {
        bool const is_sorted = id == column::velocity.id;
        void* const data = is_sorted ? static_cast<void*>(sorted(velocities_, side).component(axis))
                                     : by_home(column).component(axis);
        all.items[all.count++] = {data, std::is_same_v<T, double>, is_sorted};
      }
    });
  }
  return all;
}

Components ParticleMirror::luggage() const {
  std::vector<ColumnId> columns;
  for (ColumnId id = 0; id < column_table.size(); ++id) {
    if (is_dynamic(id) && !column_table[id].always) columns.push_back(id);
  }
  return components(columns, side_);
}

void ParticleMirror::mark_all_written() {
  for (ColumnId id = 0; id < column_table.size(); ++id) {
    if (is_dynamic(id)) mark_written(id);
  }
}

void ParticleMirror::mark_written(ColumnId column) {
  // After a failure on the way to new homes, only the host has the values.
  if (!own_.has(column) || is_stale(column::id.id) || !current_at_[column]) return;
  own_.written_by(*this, column);
  current_at_[column] = own_.revision(column);
}

void ParticleMirror::take_from_home(ColumnId column) const {
  if (auto const target = present(column)) {
    launch_gather(launcher_, own_size_, home_.data(), by_home(Column<double>{column}), target);
  }
}

void ParticleMirror::bring_home(ColumnId column) const {
  if (auto const source = present(column)) {
    launch_scatter(launcher_, own_size_, home_.data(), source, by_home(Column<double>{column}));
  }
}

void ParticleMirror::download(ColumnId column, void* destination, std::size_t stride) {
  bring_home(column);
  visit_column(column, [&]<class T>(Column<T> typed) {
    copy_column<T>(launcher_.stream, typed, own_size_, {static_cast<T*>(destination), stride},
                   by_home(typed).from(first_own_));
  });
  launcher_.stream.wait();
}

}  // namespace doppio::cuda
