#pragma once

#include "physics/properties.hpp"

#include <cfloat>
#include <cmath>
#include <cstdint>

namespace doppio {

enum class FluxKind : std::uint8_t { fick, secretion, uptake };

/// The exchange of one species between a particle a of the type `from` and b of the type `to`.
struct Flux {
  FluxKind kind = FluxKind::fick;
  int from = 0, to = 0;
  double k = 0, cutoff = 0, target = 0;

  bool joins(int a, int b) const { return (a == from && b == to) || (a == to && b == from); }

  /// With k, for r below the cutoff.
  DOPPIO_FORMULA double weight(double r) const { return k * (1 - r / cutoff) * (1 - r / cutoff); }

  /// From a to b, per weight. Within one type the sign changes with the order.
  DOPPIO_FORMULA double rate(double a, double b) const {
    if (kind == FluxKind::fick) return a - b;
    return from == to ? one_way(a, b) - one_way(b, a) : one_way(a, b);
  }

  /// The most that a particle of this type can lose, per weight and concentration.
  double drain(int type) const {
    if (kind == FluxKind::fick) return 1;
    if (type != from) return 0;
    return kind == FluxKind::secretion ? 1 : target;
  }

 private:
  DOPPIO_FORMULA double one_way(double a, double b) const {
    return std::fmax(0.0, kind == FluxKind::secretion ? a - target : (target - b) * a);
  }
};

enum class Carrier : std::uint8_t { none, constant, changing };

/// What a species does on each particle by itself.
struct SpeciesRule {
  int const* carriers;  ///< types, the changing ones first
  int count, changing;
  double initial, decay;

  DOPPIO_FORMULA Carrier carrier(int type) const {
    for (int k = 0; k < count; ++k) {
      if (carriers[k] == type) return k < changing ? Carrier::changing : Carrier::constant;
    }
    return Carrier::none;
  }

  /// The concentration at the start of a step.
  DOPPIO_FORMULA double start(double stored, Carrier role, bool has_entered) const {
    return has_entered && role == Carrier::changing ? initial : or_default(stored, initial);
  }
  /// One Euler step.
  DOPPIO_FORMULA double after(double time, double concentration, double gain) const {
    return concentration + time * (gain - decay * concentration);
  }
  DOPPIO_FORMULA static bool is_possible(double concentration) {
    return concentration >= 0 && concentration <= DBL_MAX;
  }
};

}  // namespace doppio
