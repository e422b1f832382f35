#pragma once

namespace doppio {

/// The values that a parameter may take. NaN and infinity are never among them.
enum class Bound : unsigned char { any, non_negative, positive };

/// Throws an `invalid_value` error that names the parameter.
void check_bound(char const* name, double value, Bound bound);

}  // namespace doppio
