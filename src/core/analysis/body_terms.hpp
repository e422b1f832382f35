#pragma once

#include "base/fault.hpp"
#include "engine/measurement.hpp"
#include "parallel/communicator.hpp"
#include "state/state.hpp"

#include <cstddef>
#include <optional>

namespace doppio {

/// Adds what an engine leaves out of a measurement: rotation, constraints, Gay-Berne and virtual
/// sites. Collective. It reads no particle unless the system has one of these.
std::optional<Fault> add_body_terms(State const& state, Communicator const& ranks,
                                    Measurement& measurement);

/// The smallest signed distance from a surface of any particle that interacts with it. Collective.
double distance_from_surface(State const& state, Communicator const& ranks, std::size_t surface);

}  // namespace doppio
