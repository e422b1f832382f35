#pragma once

#include "analysis/type_set.hpp"
#include "parallel/communicator.hpp"
#include "state/state.hpp"

namespace doppio {

/// The shortest minimum-image distance, at any range, from a particle of the `first` types to
/// another of the `second`; infinity if there is no such pair. Collective, and O(N log N) on each
/// rank.
double minimum_distance(State const& state, Communicator const& ranks, TypeFilter const& first,
                        TypeFilter const& second);

}  // namespace doppio
