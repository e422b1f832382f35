#include "base/bound.hpp"

#include "base/error.hpp"

#include <cmath>

namespace doppio {

void check_bound(char const* name, double value, Bound bound) {
  auto const require = [&](bool holds, char const* rule) {
    if (!holds) fail(ErrorKind::invalid_value, "'", name, "' must be ", rule, ", got ", value);
  };
  require(std::isfinite(value), "finite");
  require(bound != Bound::non_negative || value >= 0, ">= 0");
  require(bound != Bound::positive || value > 0, "> 0");
}

}  // namespace doppio
