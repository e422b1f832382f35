#pragma once

#include "parallel/communicator.hpp"
#include "state/directory.hpp"
#include "state/property.hpp"
#include "state/state.hpp"

#include <cstdint>
#include <span>
#include <variant>

namespace doppio {

/// New values of one column, particle by particle: one row for each, or one row for all. Positions
/// are unfolded.
struct ColumnValues {
  ColumnId column;
  std::variant<std::span<double const>, std::span<std::int32_t const>> rows;
};

/// Throws unless particles may be put at these rows of three coordinates.
void check_positions(std::span<double const> coordinates, Box const& box);
/// The same for those that a run has left. Along an open axis it may have taken them farther.
void check_saved_positions(std::span<double const> coordinates, Box box);

/// Adds, changes and removes particles by id.
///
/// No method communicates. The root makes each call first, and may throw, having changed nothing.
/// The other ranks repeat the calls that succeeded, in order, before the next collective one.
class ParticleEditor {
 public:
  ParticleEditor(State& state, Directory& directory, Communicator const& ranks)
      : state_(state), directory_(directory), ranks_(ranks) {}

  /// `columns` must include the positions.
  void add(std::span<ParticleId const> ids, std::span<ColumnValues const> columns);
  void write(std::span<ParticleId const> ids, std::span<ColumnValues const> columns);
  /// What a particle may carry depends on its type, so every rank checks before any writes.
  void check(std::span<ParticleId const> ids, Property const& property,
             ColumnValues const& values) const;
  void write(std::span<ParticleId const> ids, Property const& property, ColumnValues const& values);
  void remove(std::span<ParticleId const> ids);
  void clear();
  /// Clears, and has `fill` make this rank's particles, and on the root their Directory.
  template <class Fill> void refill(Fill fill) {
    clear();
    fill(state_.particles, directory_);
  }

  // For all particles.
  void zero(Column<double> column);
  void add_to_velocities(Vec3d const& change);

 private:
  State& state_;
  Directory& directory_;
  Communicator const& ranks_;
};

}  // namespace doppio
