#pragma once

#include "analysis/type_set.hpp"
#include "parallel/communicator.hpp"
#include "state/state.hpp"

#include <array>

namespace doppio {

/// Of unfolded positions.
struct Moments {
  double weight = 0;
  Vec3d centre;
  Vec3d angular_momentum;          ///< about the origin
  std::array<double, 9> spread{};  ///< the weighted sum of d ⊗ d about the centre
};

/// Collective. The weights are the masses of all but the virtual sites, or else 1 for all.
Moments moments_of(State const& state, Communicator const& ranks, TypeFilter const& types,
                   bool by_mass);

/// Collective. Virtual sites count too.
Vec3d linear_momentum(State const& state, Communicator const& ranks);

}  // namespace doppio
