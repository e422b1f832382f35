#pragma once

#include "parallel/communicator.hpp"
#include "state/state.hpp"

#include <array>

namespace doppio {

/// Equally long blocks of consecutive ids.
struct Chains {
  std::int64_t first_id, count, length;
};

enum class ChainSize : std::uint8_t { end_to_end, gyration, hydrodynamic };

/// Collective. The mean and the standard deviation of a size, and then of its square. Under shear a
/// chain is followed link by link, since its beads have crossed at different offsets.
std::array<double, 4> chain_sizes(State const& state, Communicator const& ranks,
                                  Chains const& chains, ChainSize size);

}  // namespace doppio
