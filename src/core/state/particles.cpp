#include "state/particles.hpp"

#include "gpu/context.hpp"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

namespace doppio {
namespace {

std::size_t element_bytes(ColumnId column) {
  return column_table[column].element == Element::real ? sizeof(double) : sizeof(std::int32_t);
}

/// An odd number of vectors, so that the components of a column fall into different cache sets.
std::size_t padded(std::size_t count) {
  constexpr std::size_t lanes = vector_bytes / sizeof(std::int32_t);
  return ((count + lanes - 1) / lanes | 1U) * lanes;
}

template <class T> void gather(T const* from, std::span<Index const> indices, T* to) {
  for (Index const i : indices) *to++ = from[i];
}

}  // namespace

Particles::Particles() : capacity_(padded(0)) {
  for (ColumnId column = 0; column < column_table.size(); ++column) {
    if (column_table[column].always) create(column);
  }
}

template <class Visit> void Particles::write_each(Visit visit) {
  fetch_all();
  for (ColumnId const id : existing_)
    visit_column(id, [&](auto column) { visit(column, write(column)); });
}

void Particles::download(ColumnId column) const {
  Storage& storage = columns_[column];
  auto const scope = context_ != nullptr ? context_->enter() : gpu::DeviceScope(std::nullopt);
  storage.newer->download(column, storage.bytes.data(), capacity_);
  storage.newer = nullptr;
}

void Particles::fetch_all() const {
  for (ColumnId const column : existing_) fetch(column);
}

void Particles::written_by(ColumnSource& source, ColumnId column) {
  columns_[column].newer = &source;
  ++columns_[column].revision;
  ++revision_;
}

IdIndex const& Particles::index() const {
  if (!is_indexed()) {
    index_.assign({read(column::id).data, size_});
    indexed_at_ = revision(column::id.id);
  }
  return index_;
}

void Particles::create(ColumnId column) {
  existing_.reserve(column_table.size());
  columns_[column].bytes =
      AlignedArray<std::byte>(column_table[column].width * capacity_ * element_bytes(column));
  columns_[column].exists = true;
  existing_.insert(std::ranges::lower_bound(existing_, column), column);
  fill_initial(column, 0);
}

void Particles::fill_initial(ColumnId column, std::size_t first) {
  visit_column(column, [&]<class T>(Column<T> typed) {
    auto const values = write(typed);
    for (int axis = 0; axis < typed.info().width; ++axis) {
      std::fill_n(&values(first, axis), size_ - first,
                  static_cast<T>(typed.info().initial_at(axis)));
    }
  });
}

void Particles::reserve(std::size_t capacity) {
  // Allocates all before it replaces any, so that running out of memory changes nothing.
  std::array<AlignedArray<std::byte>, column_table.size()> grown;
  for (ColumnId column = 0; column < column_table.size(); ++column) {
    if (!has(column)) continue;
    std::size_t const bytes = element_bytes(column);
    grown[column] = AlignedArray<std::byte>(column_table[column].width * capacity * bytes);
    for (int axis = 0; axis < column_table[column].width; ++axis) {
      std::memcpy(&grown[column][axis * capacity * bytes],
                  &columns_[column].bytes[axis * capacity_ * bytes], size_ * bytes);
    }
  }
  for (ColumnId column = 0; column < column_table.size(); ++column) {
    columns_[column].bytes = std::move(grown[column]);
  }
  capacity_ = capacity;
}

void Particles::grow(std::size_t count) {
  fetch_all();
  if (size_ + count > capacity_) reserve(padded(std::max(size_ + count, size_ + size_ / 4)));
  std::size_t const first = std::exchange(size_, size_ + count);
  for (ColumnId const column : existing_) fill_initial(column, first);
}

void Particles::append(std::span<ParticleId const> ids) {
  bool const keep_index = is_indexed() && ids.size() <= size_;
  grow(ids.size());
  std::ranges::copy(ids, &write(column::id)(size_ - ids.size()));
  if (!keep_index) return;
  for (ParticleId const id : ids) index_.push_back(id);
  indexed_at_ = revision(column::id.id);
}

void Particles::remove(Index i) {
  bool const keep_index = is_indexed();
  write_each([&](auto column, auto values) {
    for (int axis = 0; axis < column.info().width; ++axis) {
      values(i, axis) = values(size_ - 1, axis);
    }
  });
  --size_;
  if (!keep_index) return;
  index_.swap_remove(i);
  indexed_at_ = revision(column::id.id);
}

void Particles::clear() {
  Particles empty;
  empty.context_ = context_;
  for (ColumnId column = 0; column < column_table.size(); ++column) {
    empty.columns_[column].revision = revision(column) + 1;
  }
  empty.revision_ = revision_ + column_table.size();
  *this = std::move(empty);
}

void Particles::keep(std::span<Index const> order) {
  spare_.resize(order.size() * sizeof(double));
  write_each([&]<class T>(Column<T> column, ColumnView<T> values) {
    auto* const reordered = reinterpret_cast<T*>(spare_.data());
    for (int axis = 0; axis < column.info().width; ++axis) {
      gather(values.component(axis), order, reordered);
      std::copy_n(reordered, order.size(), values.component(axis));
    }
  });
  size_ = order.size();
}

void Particles::assign(Particles const& whole, std::size_t first, std::size_t count) {
  if (existing_ != whole.existing_) {
    clear();
    for (ColumnId const column : whole.existing_) {
      if (!has(column)) create(column);
    }
  }
  size_ = 0;
  bonds_.clear();
  exclusions_.clear();
  grow(count);
  write_each([&](auto column, auto values) {
    if (column.info().access == Access::internal) return;
    for (int axis = 0; axis < column.info().width; ++axis)
      std::copy_n(whole.read(column).component(axis) + first, count, values.component(axis));
  });
  for (std::size_t i = 0; has(column::bond_row.id) && i < count; ++i)
    set_bonds(i, whole.bonds(first + i));
  for (std::size_t i = 0; has(column::exclusion_row.id) && i < count; ++i)
    set_exclusions(i, whole.exclusions(first + i));
}

void Particles::take_shape_of(std::span<Particles const* const> parts) {
  std::size_t total = 0;
  for (Particles const* part : parts) total += part->size();
  if (total > size_) grow(total - size_);
  size_ = total;
  auto const join = [&](auto pool, Column<std::int32_t> column) {
    if (!has(column.id)) return;
    (this->*pool).clear();
    auto rows = write(column);
    for (Particles const* part : parts) {
      (this->*pool).append(part->*pool, part->read(column), part->size(), rows);
      rows = rows.from(part->size());
    }
  };
  join(&Particles::bonds_, column::bond_row);
  join(&Particles::exclusions_, column::exclusion_row);
}

void Particles::copy(Column<double> column, std::vector<Vec3d>& vectors) const {
  auto const values = read(column);
  vectors.resize(size_);
  for (std::size_t i = 0; i < size_; ++i) vectors[i] = values.vector(i);
}

void Particles::assign(Column<double> column, std::span<Vec3d const> vectors) {
  auto const values = write(column);
  for (std::size_t i = 0; i < size_; ++i) values.set(i, vectors[i]);
}

void Particles::zero(Column<double> column) {
  auto const values = write(column);
  for (int axis = 0; axis < column.info().width; ++axis)
    std::fill_n(values.component(axis), size_, 0.0);
}

void Particles::set_bonds(std::size_t i, std::span<Bond const> bonds) {
  if (bonds.empty() && this->bonds(i).empty()) return;
  bonds_.replace(write(column::bond_row), size_, i, bonds);
}

void Particles::set_exclusions(std::size_t i, std::span<ParticleId const> excluded) {
  if (excluded.empty() && exclusions(i).empty()) return;
  exclusions_.replace(write(column::exclusion_row), size_, i, excluded);
}

Bytes Particles::pack(std::span<Index const> indices, Cargo cargo) const {
  Bytes packed;
  if (indices.empty()) return packed;
  doppio::append(packed, indices.size());
  for_each_column([&]<class T>(Column<T> column) {
    bool const travels = has(column.id) && column.info().access != Access::internal &&
                         (cargo == Cargo::everything || column.info().in_halo);
    doppio::append(packed, travels);
    if (!travels) return;
    std::vector<T> values(indices.size());
    for (int axis = 0; axis < column.info().width; ++axis) {
      gather(read(column).component(axis), indices, values.data());
      append_all(packed, std::span(values));
    }
  });
  if (cargo == Cargo::everything && (has(column::bond_row.id) || has(column::exclusion_row.id))) {
    for (Index const i : indices) {
      append_list(packed, bonds(i));
      append_list(packed, exclusions(i));
    }
  }
  return packed;
}

std::size_t Particles::unpack(Bytes const& packed) {
  if (packed.empty()) return 0;
  ByteReader reader(packed);
  std::size_t const first = size_;
  auto const count = reader.read<std::size_t>();
  grow(count);
  for_each_column([&](auto column) {
    if (!reader.read<bool>()) return;
    for (int axis = 0; axis < column.info().width; ++axis) {
      reader.read_all(std::span(&write(column)(first, axis), count));
    }
  });
  for (std::size_t i = first; !reader.done(); ++i) {
    set_bonds(i, reader.read_list<Bond>());
    set_exclusions(i, reader.read_list<ParticleId>());
  }
  return count;
}

}  // namespace doppio
