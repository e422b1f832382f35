#pragma once

#include "parallel/communicator.hpp"
#include "state/property.hpp"
#include "state/state.hpp"

#include <cstdint>
#include <span>

namespace doppio {

/// Reads particles by id, and changes nothing.
///
/// All methods are collective. The ids must exist, which the root checks beforehand in the
/// Directory. The root's `rows` get one row for each id; the other ranks' are not touched, and may
/// be empty.
class ParticleReader {
 public:
  ParticleReader(State const& state, Communicator const& ranks) : state_(state), ranks_(ranks) {}

  /// Positions come unfolded, and image counts fit `folded_positions`.
  void read(Column<double> column, std::span<ParticleId const> ids, std::span<double> rows) const;
  void read(Column<std::int32_t> column, std::span<ParticleId const> ids,
            std::span<std::int32_t> rows) const;
  /// Any that has real numbers.
  void read(Property const& property, std::span<ParticleId const> ids,
            std::span<double> rows) const;
  void folded_positions(std::span<ParticleId const> ids, std::span<double> rows) const;
  void owners(std::span<ParticleId const> ids, std::span<std::int32_t> rows) const;

  /// On every rank.
  std::int64_t count_of_type(int type) const;

 private:
  template <class T, class Value>
  void collect(std::span<ParticleId const> ids, int width, std::span<T> rows, Value value) const;
  template <class T>
  void read_as_stored(Column<T> column, std::span<ParticleId const> ids, std::span<T> rows) const;

  State const& state_;
  Communicator const& ranks_;
};

}  // namespace doppio
