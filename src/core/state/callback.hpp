#pragma once

#include "base/vector.hpp"
#include "state/shared_rows.hpp"

#include <cstdint>
#include <string>

namespace doppio {

/// What a script's function sees, and fills in.
struct CallbackFrame {
  Vec3d edges;
  double time = 0;
  std::uint64_t step = 0;
  bool wants_energy = false;  ///< and not the forces
  SharedRows positions;       ///< unfolded
  SharedRows forces;          ///< zero at first
  double energy = 0;
};

/// A function of the script that gives forces. Only the root calls it.
struct Callback {
  std::string name;
  bool needs_host = false;  ///< else it gets the arrays of a device that has all particles
  std::int64_t key = 0;     ///< zero while there is no function, as after a restart
  /// Returns whether it has succeeded.
  bool (*function)(std::int64_t key, CallbackFrame& frame) = nullptr;
};

}  // namespace doppio
