#pragma once

#include "physics/coulomb.hpp"

namespace doppio {

/// Good to the rounding of T, which is float or double.
template <class T> CoulombForce<T> fast_pair_force(CoulombPair const& pair);

}  // namespace doppio
