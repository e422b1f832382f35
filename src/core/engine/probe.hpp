#pragma once

// What an observable asks of one particle, or of one pair, written once for host and device.

#include "engine/body.hpp"
#include "physics/shapes.hpp"

#include <numbers>

namespace doppio {

/// Equal bins along x, y and z, or along r, phi and z of a frame.
struct Binning {
  Vec3i counts{1, 1, 1};
  Vec3d lowest, highest;
  bool is_cylindrical = false;
  CylindricalFrame frame;

  DOPPIO_FORMULA std::size_t size() const {
    return static_cast<std::size_t>(counts.x) * counts.y * counts.z;
  }

  /// Returns -1 outside. It also turns `vector` into the components along the three axes.
  DOPPIO_FORMULA std::int64_t locate(Vec3d place, Vec3d& vector) const {
    if (is_cylindrical) {
      Vec3d const arm = place - frame.center;
      Vec3d const across = cross(frame.axis, frame.orientation);
      double const x = dot(arm, frame.orientation);
      double const y = dot(arm, across);
      double const r = std::sqrt(x * x + y * y);
      double const phi = std::atan2(y, x);
      place = {r, phi == std::numbers::pi ? -phi : phi, dot(arm, frame.axis)};
      Vec3d const outward =
          r > 0 ? (x / r) * frame.orientation + (y / r) * across : frame.orientation;
      vector = {dot(vector, outward), dot(vector, cross(frame.axis, outward)),
                dot(vector, frame.axis)};
    }
    std::int64_t bin = 0;
    for (int axis = 0; axis < 3; ++axis) {
      bool const is_within = place[axis] >= lowest[axis] && place[axis] < highest[axis];
      if (!is_within) return -1;
      double const share = (place[axis] - lowest[axis]) / (highest[axis] - lowest[axis]);
      bin = bin * counts[axis] +
            static_cast<std::int64_t>(std::fmin(share * counts[axis], counts[axis] - 1.0));
    }
    return bin;
  }
};

/// A vector that each particle has.
enum class Reading : std::uint8_t {
  none,
  position,  ///< unfolded
  folded_position,
  velocity,
  force,
  spin,
  director,
  body_velocity,
  body_spin,
};

/// What is done with those vectors.
enum class Reduction : std::uint8_t {
  rows,       ///< nothing
  sum,        ///< three sums and that of the weights; virtual sites are left out
  by_mass,    ///< likewise
  by_charge,  ///< with virtual sites
  profile,    ///< for each bin the count, and three sums unless there is no reading
  motion,     ///< see `MotionSums`
};

/// Over the free axes of all but the virtual sites, with c the velocity less that of the sheared
/// flow.
struct MotionSums {
  static constexpr int free_axes = 0;
  static constexpr int mass = 1, momentum = 4;     ///< m and m c, by axis
  static constexpr int of_flow = 7, of_rest = 16;  ///< m (v v - c c) and m c c, row by row
  static constexpr int size = 25;
};

struct Probe {
  Reading reading = Reading::none;
  Reduction reduction = Reduction::rows;
  Binning bins;
  Box box;

  DOPPIO_FORMULA int sums_per_bin() const { return reading == Reading::none ? 1 : 4; }
  DOPPIO_FORMULA std::size_t sums() const {
    if (reduction == Reduction::profile) return bins.size() * sums_per_bin();
    return reduction == Reduction::motion ? MotionSums::size : 4;
  }

  DOPPIO_FORMULA Vec3d read(Body const& body) const {
    switch (reading) {
      case Reading::position:
        return body.unfolded(box);
      case Reading::folded_position:
        return box.folded(body.position);
      case Reading::velocity:
        return body.velocity;
      case Reading::force:
        return body.force();
      case Reading::spin:
        return body.orientation().to_lab(body.spin());
      case Reading::director:
        return body.orientation().director();
      case Reading::body_velocity:
        return body.orientation().to_body(body.velocity);
      case Reading::body_spin:
        return body.spin();
      default:
        return {};
    }
  }

  /// Calls `add(index of a sum, addend)`.
  template <class Add> DOPPIO_FORMULA void tally(Body const& body, Add add) const {
    Vec3d value = read(body);
    if (reduction == Reduction::profile) {
      std::int64_t const first = bins.locate(box.folded(body.position), value) * sums_per_bin();
      for (int k = 0; first >= 0 && k < sums_per_bin(); ++k)
        add(first + k, k == 0 ? 1 : value[k - 1]);
    } else if (reduction == Reduction::by_charge) {
      double const charge = body.columns.charge.value_or(body.row, 0);
      for (int axis = 0; axis < 3; ++axis) add(axis, charge * value[axis]);
    } else if (!body.is_site() && reduction == Reduction::motion) {
      tally_motion(body, add);
    } else if (!body.is_site()) {
      double const weight = reduction == Reduction::by_mass ? body.mass() : 1;
      for (int k = 0; k < 4; ++k) add(k, k < 3 ? weight * value[k] : weight);
    }
  }

 private:
  template <class Add> DOPPIO_FORMULA void tally_motion(Body const& body, Add add) const {
    if (body.is_left_in_place()) return;
    double const mass = body.mass();
    Vec3d const free = body.freedom();
    Vec3d const v = times(free, body.velocity);
    Vec3d const c = v - times(free, box.flow_at(body.position));
    add(MotionSums::free_axes, norm2(free));
    for (int row = 0; row < 3; ++row) {
      add(MotionSums::mass + row, mass * free[row]);
      add(MotionSums::momentum + row, mass * c[row]);
      for (int col = 0; col < 3; ++col) {
        add(MotionSums::of_flow + 3 * row + col, mass * (v[row] * v[col] - c[row] * c[col]));
        add(MotionSums::of_rest + 3 * row + col, mass * c[row] * c[col]);
      }
    }
  }
};

struct NamedPoint {
  Vec3d folded;
  ParticleId id;
};

/// Equal bins of the distance between two particles.
struct DistanceBins {
  int count = 1;
  double lowest = 0, highest = 0;
  bool takes_one_order = false;  ///< of each pair, as both lists are the same

  /// Returns -1 for a pair that does not count.
  DOPPIO_FORMULA int locate(Box const& box, NamedPoint const& a, NamedPoint const& b) const {
    if (a.id == b.id || (takes_one_order && a.id > b.id)) return -1;
    double const r2 = norm2(box.minimum_image(a.folded - b.folded));
    bool const is_within = r2 > lowest * lowest && r2 < highest * highest;
    if (!is_within) return -1;
    double const place = (std::sqrt(r2) - lowest) / (highest - lowest) * count;
    return static_cast<int>(std::fmin(place, count - 1.0));
  }
};

}  // namespace doppio
