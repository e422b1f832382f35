#pragma once

#include "parallel/communicator.hpp"
#include "state/state.hpp"

namespace doppio {

/// Collective. The root mean square difference between the forces of two solvers on the present
/// charges. It works on the host and on a copy, and so leaves no trace.
double difference_of_forces(Solver const& first, Solver const& second, State const& state,
                            Communicator const& ranks);

}  // namespace doppio
