#pragma once

#include "host/loops.hpp"

namespace doppio::host {

/// The reference: plain loops in double, written to be read. The other engines are tested against
/// it.
Loops scalar_loops();

}  // namespace doppio::host
