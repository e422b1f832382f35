#pragma once

#include "parallel/communicator.hpp"
#include "sparse/matrix.hpp"
#include "state/state.hpp"

#include <cstdint>

namespace doppio {

enum class Weighting : std::uint8_t {
  none,
  mass,  ///< each row and each column is divided by the root of its particle's mass
};

/// Collective. The second derivatives of the short-range and bonded energy, on the root: x, y and z
/// of each particle, by ascending id. Throws, and names them, if other terms act.
sparse::Matrix hessian(State const& state, Communicator const& ranks, Weighting weighting);

}  // namespace doppio
