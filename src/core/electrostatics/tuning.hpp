#pragma once

#include "state/solver.hpp"

#include <cstdint>
#include <optional>

namespace doppio {

/// Where the work runs, which decides what is cheap.
enum class CostModel : std::uint8_t { host, mesh_on_device, device };

/// The cheapest parameters whose estimated error meets the solver's request. It takes no step and
/// reads no clock. Empty if there are none.
std::optional<P3mChoice> tune(Solver const& solver, Box const& box, ChargeTotals const& totals,
                              CostModel model);

}  // namespace doppio
