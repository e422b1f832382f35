#pragma once

#include "base/box.hpp"

#include <cmath>

namespace doppio {

/// Lees-Edwards boundaries, whose offset at the time time_0 + t is
/// start + velocity t + amplitude sin(omega t).
struct ShearProtocol {
  int along = 0, normal = 1;
  double start = 0, velocity = 0, amplitude = 0, omega = 0, time_0 = 0;

  Shear at(double time) const {
    double const t = time - time_0;
    return {.active = true,
            .along = along,
            .normal = normal,
            .offset = start + velocity * t + amplitude * std::sin(omega * t),
            .velocity = velocity + amplitude * omega * std::cos(omega * t)};
  }

  /// What the move to the offset at `time` can cost of half the skin: the images drift, and so do
  /// the particles beyond the boundary. A step keeps that much in hand, or a reading after it could
  /// need new lists, which would change the rounding of the run.
  double reserve_for_slide(Shear const& present, double time) const {
    constexpr double above_rounding = 1.01;
    return 2 * above_rounding * std::fabs(at(time).offset - present.offset);
  }

  bool operator==(ShearProtocol const&) const = default;
};

}  // namespace doppio
