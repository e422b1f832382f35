#pragma once

#include "state/property.hpp"
#include "state/shared_rows.hpp"

#include <vector>

namespace doppio {

/// Whole columns that a script has been lent. While it lives, the particles cannot change.
struct Lease {
  std::vector<Property> properties;
  std::vector<SharedRows> rows;  ///< for each; empty of particles except on the root
  /// As they were lent. Analysis may since have folded the positions, or placed the sites.
  std::vector<SharedRows> originals;
};

}  // namespace doppio
