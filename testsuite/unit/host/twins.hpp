#pragma once

#include "host/host_engine.hpp"

#include <functional>
#include <span>
#include <vector>

namespace doppio::test {

/// A state with an engine, on one rank. The ids of its particles count from zero.
struct HostSystem {
  explicit HostSystem(host::Loops loops) : engine(state, Communicator(), std::move(loops)) {}

  /// By id. Positions are unfolded.
  std::vector<Vec3d> read(Column<double> column) const;
  void displace(std::span<Vec3d const> moves);

  State state;
  host::HostEngine engine;
};

/// The same system twice: with the scalar loops, and with vector loops.
struct Twins {
  explicit Twins(Precision precision);

  template <class Edit> void both(Edit const& edit) {
    edit(scalar);
    edit(vector);
  }

  HostSystem scalar, vector;
};

/// Runs `check` for each instruction set that the CPU has, in either precision.
void on_every_target(std::function<void(Precision)> const& check);

/// For a state that has none, and whose particles are not yet sorted.
void add_particles(State& state, std::span<Vec3d const> positions);
void add_bond(State& state, int bond_id, ParticleId holder, ParticleId partner);
void add_exclusion(State& state, ParticleId a, ParticleId b);

}  // namespace doppio::test
