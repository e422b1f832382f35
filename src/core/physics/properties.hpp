#pragma once

// What a pair formula may read of its two particles: the charge, then the declared parameters.

#include "base/limits.hpp"
#include "base/portable.hpp"

#include <cfloat>

namespace doppio {

inline constexpr int property_count = 1 + limits::particle_parameters;

/// Stands for the default of a declared column, which the particles need not know.
inline constexpr double unset = -DBL_MAX;

DOPPIO_FORMULA double or_default(double stored, double fallback) {
  return stored == unset ? fallback : stored;
}

/// Null where no particle has a value.
struct PropertyColumns {
  double const* columns[property_count];

  /// `get(k)` is the column of property k.
  template <class Get> static PropertyColumns from(Get get) {
    PropertyColumns all{};
    for (int k = 0; k < property_count; ++k) all.columns[k] = get(k);
    return all;
  }
  DOPPIO_FORMULA double at(int property, Index row) const {
    return columns[property] != nullptr ? columns[property][row] : unset;
  }

  bool operator==(PropertyColumns const&) const = default;
};

/// Of one particle. Without columns it has the defaults, as a wall does.
struct Properties {
  PropertyColumns const* columns = nullptr;
  Index row = 0;

  DOPPIO_FORMULA double operator[](int property) const {
    return columns != nullptr ? columns->at(property, row) : unset;
  }
};

/// A copy that needs no columns.
struct KeptProperties {
  double values[property_count]{};

  explicit KeptProperties(Properties const& source = {}) {
    for (int k = 0; k < property_count; ++k) values[k] = source[k];
  }
  DOPPIO_FORMULA double operator[](int property) const { return values[property]; }
};

/// The form in which a formula asks for them.
template <class First = Properties, class Second = First> struct PropertyPair {
  First first;
  Second second;

  DOPPIO_FORMULA double operator()(bool of_second, int property, double fallback) const {
    return or_default(of_second ? second[property] : first[property], fallback);
  }
};

}  // namespace doppio
