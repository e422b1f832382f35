#pragma once

// The particles in a checkpoint: as the ranks hold them, one rank after the other.

#include "base/bytes.hpp"
#include "script_interface/classes/system.hpp"

namespace doppio::script {

/// Both are collective.
Record particle_state(System& system);
void restore_particles(System& system, Record const& state);

/// Collective.
std::vector<std::int64_t> counts_by_rank(Particles const& particles, Communicator const& ranks);

inline Shape shape_of_rows(std::size_t count, int width) {
  return width == 1 ? Shape{count} : Shape{count, static_cast<std::size_t>(width)};
}

/// Collective. On the root, the rows of all ranks, whose elements are `value(row, axis)`.
template <ArrayElement T, class Read>
Array gather_rows(Communicator const& ranks, std::size_t count, int width, Read const& value) {
  auto const total = static_cast<std::size_t>(ranks.sum(static_cast<std::int64_t>(count)));
  Array rows(dtype_of<T>, shape_of_rows(ranks.is_root() ? total : count, width));
  auto const elements = rows.writable<T>();
  for (std::size_t i = 0; i < count; ++i) {
    for (int axis = 0; axis < width; ++axis) elements[i * width + axis] = value(i, axis);
  }
  Bytes own;
  if (!ranks.is_root()) append_all(own, elements);
  auto rest = elements.subspan(count * width);
  for (Bytes const& part : ranks.gather(std::move(own))) {
    ByteReader(part).read_all(rest.first(part.size() / sizeof(T)));
    rest = rest.subspan(part.size() / sizeof(T));
  }
  return rows;
}

/// The elements of an array that must have this type and shape.
template <ArrayElement T>
std::span<T const> rows_in(Record const& record, char const* name, std::size_t count, int width) {
  auto const* const array = entry_of(record, name).as_if<Array>();
  if (array == nullptr || array->dtype() != dtype_of<T> ||
      array->shape() != shape_of_rows(count, width)) {
    fail(ErrorKind::invalid_value, "'", name, "' has the wrong type or shape");
  }
  return array->elements<T>();
}

}  // namespace doppio::script
