#include "simulation/particle_reader.hpp"

#include "simulation/named_particles.hpp"

#include <algorithm>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

namespace doppio {

/// `value(i, axis)` is a component of the row of this rank's particle i. It may also give all three
/// components at once, as `value(i)`.
template <class T, class Value>
void ParticleReader::collect(std::span<ParticleId const> ids, int width, std::span<T> rows,
                             Value value) const {
  bool const is_root = ranks_.is_root();
  std::vector<Index> places;
  std::unique_ptr<T[]> own;  // not zeroed, since most of it stays unused
  if (!is_root) {
    places.reserve(ids.size());
    own = std::make_unique_for_overwrite<T[]>(ids.size() * width);
  }
  for_each_named(ids, state_.particles, [&](std::size_t k, Index i) {
    if (!is_root) places.push_back(static_cast<Index>(k));
    T* const row = is_root ? &rows[k * width] : &own[(places.size() - 1) * width];
    if constexpr (std::is_invocable_v<Value, Index>) {
      auto const [x, y, z] = value(i);
      row[0] = x;
      row[1] = y;
      row[2] = z;
    } else {
      for (int axis = 0; axis < width; ++axis) row[axis] = value(i, axis);
    }
  });
  if (ranks_.size() == 1) return;
  Bytes message;
  message.reserve(sizeof(std::size_t) + places.size() * (sizeof(Index) + width * sizeof(T)));
  append_list(message, std::span(places));
  append_all(message, std::span(own.get(), places.size() * width));
  for (Bytes const& part : ranks_.gather(std::move(message))) {
    ByteReader reader(part);
    for (std::size_t const k : reader.read_list<Index>())
      reader.read_all(rows.subspan(k * width, width));
  }
}

template <class T>
void ParticleReader::read_as_stored(Column<T> column, std::span<ParticleId const> ids,
                                    std::span<T> rows) const {
  auto const stored = state_.particles.read(column);
  collect(ids, column.info().width, rows, [&](Index i, int axis) {
    return stored ? stored(i, axis) : static_cast<T>(column.info().initial_at(axis));
  });
}

void ParticleReader::read(Column<double> column, std::span<ParticleId const> ids,
                          std::span<double> rows) const {
  if (column.id != column::position.id) {
    read_as_stored(column, ids, rows);
    return;
  }
  auto const position = state_.particles.read(column::position);
  auto const image = state_.particles.read(column::image);
  collect(ids, 3, rows, [=, box = *state_.box](Index i) {
    return box.unfolded(box.unsheared(position.vector(i)), image.vector(i));
  });
}

void ParticleReader::read(Column<std::int32_t> column, std::span<ParticleId const> ids,
                          std::span<std::int32_t> rows) const {
  if (column.id != column::image.id) {
    read_as_stored(column, ids, rows);
    return;
  }
  auto const position = state_.particles.read(column::position);
  auto const image = state_.particles.read(column::image);
  collect(ids, 3, rows, [&, box = *state_.box](Index i, int axis) {
    return static_cast<std::int32_t>(image(i, axis) +
                                     box.fold(box.unsheared(position.vector(i))[axis], axis).turns);
  });
}

void ParticleReader::read(Property const& property, std::span<ParticleId const> ids,
                          std::span<double> rows) const {
  Column<double> const column{property.column};
  if (property.is_folded) {
    folded_positions(ids, rows);
  } else if (!property.is_declared()) {
    read(column, ids, rows);
  } else {
    auto const stored = state_.particles.read(column);
    auto const type = state_.particles.read(column::type);
    collect(ids, 1, rows, [&](Index i, int /*axis*/) {
      if (!property.is_carried_by(type.value_or(i, 0))) return 0.0;
      return or_default(stored.value_or(i, unset), property.initial);
    });
  }
}

void ParticleReader::folded_positions(std::span<ParticleId const> ids,
                                      std::span<double> rows) const {
  auto const position = state_.particles.read(column::position);
  collect(ids, 3, rows, [=, box = *state_.box](Index i) { return box.folded(position.vector(i)); });
}

void ParticleReader::owners(std::span<ParticleId const> ids, std::span<std::int32_t> rows) const {
  collect(ids, 1, rows, [&](Index /*i*/, int /*axis*/) { return ranks_.rank(); });
}

std::int64_t ParticleReader::count_of_type(int type) const {
  auto const types = state_.particles.read(column::type);
  std::int64_t const size = std::ssize(state_.particles);
  if (!types) return ranks_.sum(type == 0 ? size : 0);
  return ranks_.sum(std::int64_t{std::count(types.data, types.data + size, type)});
}

}  // namespace doppio
