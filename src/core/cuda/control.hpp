#pragma once

#include "base/fault.hpp"
#include "base/limits.hpp"
#include "base/portable.hpp"

#include <climits>

namespace doppio::cuda {

/// Counts the moves that an engine has made. Step s is the move to the positions s, the forces
/// there, and the closing half kick. The type is the one that CUDA's atomics take.
using Step = long long;
inline constexpr Step never = LLONG_MAX;

/// Names a step to a kernel. The arguments in a graph cannot change from launch to launch, so there
/// they count from `Control::graph_start`.
struct When {
  Step step;
  bool in_graph = false;
};

/// A Fault in one word that sorts the same way, so that `atomicMin` keeps the lowest. A bond is
/// named by its place in its holder's row of the BondedRows.
struct FaultCode {
  static constexpr unsigned long long none = ULLONG_MAX;
  unsigned long long bits = none;

  DOPPIO_PORTABLE static FaultCode of(FaultKind kind, ParticleId particle, int place = 0) {
    using Word = unsigned long long;
    return {static_cast<Word>(kind) << 56U | static_cast<Word>(particle) << 24U |
            static_cast<Word>(place)};
  }

  explicit operator bool() const { return bits != none; }
  FaultKind kind() const { return static_cast<FaultKind>(bits >> 56U); }
  ParticleId particle() const { return static_cast<ParticleId>(bits >> 24U & 0xFFFFFFFFU); }
  bool names_a_bond() const {
    using enum FaultKind;
    return kind() == broken_bond || kind() == collapsed_bond || kind() == unmet_rigid_bond;
  }
  int place() const { return static_cast<int>(bits & 0xFFFFFFU); }
};

/// The particles for which a list build has found more than `limits::neighbours`.
struct CrowdCount {
  unsigned long long particles = 0, neighbours = 0;
  unsigned long long pair = 0;  ///< the highest id among them, above the id of a neighbour
};

/// The words in device memory through which kernels steer later kernels, and report to the host.
struct Control {
  Step graph_start = 0;
  /// Kernels of later steps return at once. It is lowered by a fault, by lists that do not fit
  /// their memory, and by convergence.
  Step last_step = never;
  Step builds = 0;
  Step built_at = 0;
  Step stale_at = never;       ///< the step whose positions need new lists
  Step unsettled_at = never;   ///< the last move of steepest descent that saw a force above f_max
  Step depleted_at = never;    ///< the last step whose transport was dropped
  double offset_at_build = 0;  ///< of the shear

  /// By the parity of the step: one kernel finds the faults of its own forces and of the next move.
  FaultCode faults[2];
  unsigned long long list_chunks = 0;  ///< that the last build needed
  unsigned slabs_taken = 0;            ///< of the work of a list build
  CrowdCount crowd;
  bool converged = false;

  DOPPIO_PORTABLE Step step(When when) const {
    return when.step + (when.in_graph ? graph_start : 0);
  }

  /// Positions and velocities have two sides. Each move and each sort writes to the other one.
  DOPPIO_PORTABLE int side(Step step) const { return static_cast<int>((step + builds) & 1); }
};

}  // namespace doppio::cuda
