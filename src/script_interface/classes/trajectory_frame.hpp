#pragma once

#include "io/h5md_writer.hpp"
#include "simulation/simulation.hpp"

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace doppio::script {

/// The memory of one field, which serves frame after frame.
struct FieldValues {
  std::vector<double> reals;
  std::vector<std::int32_t> integers;
};

/// One of the things that a trajectory can have.
struct FrameField {
  std::string_view name;  ///< empty for the ids, which are always there
  std::string_view path;
  bool is_real, has_rows;
  int width;
  std::string_view quantity;  ///< whose unit it has
  /// Collective. It fills the root's values.
  void (*read)(Simulation const& simulation, std::span<ParticleId const> ids, FieldValues& values);
};

std::span<FrameField const> frame_fields();

/// Brings the particles to the root, by ascending id.
class TrajectoryFrame {
 public:
  /// `wanted` goes with `frame_fields`. A particle must be among both the types and the ids.
  void choose(std::vector<bool> wanted, std::optional<std::vector<int>> types,
              std::optional<std::vector<int>> ids);

  // Collective.
  /// Returns the number of particles that a frame would have now.
  std::size_t select(Simulation const& simulation);
  void collect(Simulation const& simulation);

  std::size_t size() const { return ids_.size(); }
  std::vector<io::H5mdWriter::Rows> rows() const;

  std::int64_t step = 0;
  double time = 0;

 private:
  std::vector<bool> wanted_;
  std::optional<std::vector<int>> chosen_types_, chosen_ids_;  ///< ascending
  std::vector<ParticleId> ids_;
  std::vector<FieldValues> values_;
};

}  // namespace doppio::script
