#pragma once

// The electrostatic layer correction (Arnold, de Joannis and Holm 2002) with dielectric contrast
// (Tyagi, Arnold and Holm 2008).
//
// P3M sums the charges, and the first images of those in a thin layer at either plane, with period
// Lz. What is wrong or missing then lies at least that layer's thickness away from every charge:
// the copies along z, and all other images. So its potential is a short Fourier series in the
// plane.

#include "base/portable.hpp"
#include "base/vector.hpp"
#include "physics/coulomb.hpp"

#include <cmath>

namespace doppio {

/// The four waves cos or sin of kx x, times cos or sin of ky y.
struct SlabMode {
  /// The sums over all charges: of four waves from below, then of four from above.
  static constexpr int sums = 8;

  int p, q;
  double kx, ky, k;
  double weight;
  double across_slab, across_gap;  ///< exp(-k height) and exp(-k gap)
  double echoes, copies;           ///< the geometric series of the images, and of the periods
};

/// Of a mode at one place.
struct Phases {
  double cos_x, sin_x, cos_y, sin_y;
};

/// Potentials are those of unit charges, without the prefactor.
struct ChargedSlab {
  double height = 0, gap = 0, area = 0;
  double layer = 0;  ///< zero without a contrast
  double top = 0, bottom = 0;
  double far_cut = 0;
  double plate_field = 0;
  bool has_plates = false, has_background = false;

  /// The height is a difference, and may have been rounded down.
  DOPPIO_FORMULA bool holds(double folded_z) const {
    return folded_z <= height + 1e-15 * (height + gap);
  }
  /// For a charge in the gap, which is a fault, so that its force stays finite.
  DOPPIO_FORMULA double clamped(double folded_z) const {
    return holds(folded_z) ? folded_z : height / 2;
  }

  /// Calls `visit(z, contrast)` for the images that P3M sums.
  template <class Visit> DOPPIO_FORMULA void for_each_near_image(double z, Visit visit) const {
    if (z < layer && bottom != 0) visit(-z, bottom);
    if (height - z < layer && top != 0) visit(2 * height - z, top);
  }

  /// The real-space term of those images of a charge at `other_z`, on one at `z`. The energy is the
  /// half that counts.
  DOPPIO_FORMULA Push from_near_images(CoulombPair const& pair, Vec3d separation, double z,
                                       double other_z) const {
    Push push;
    // A pair that is near only across the gap has no image in range.
    if (std::fabs(separation.z - (z - other_z)) > gap / 2) return push;
    for_each_near_image(other_z, [&](double image_z, double contrast) {
      separation.z = z - image_z;
      double const r = norm(separation);
      Radial<double> const value = pair(r);
      push.add({(value.force / r) * separation, value.energy / 2}, contrast);
    });
    return push;
  }

  /// The correction that is uniform in the plane is a parabola in z. These are its coefficients.
  DOPPIO_FORMULA Vec3d parabola_of(double z) const {
    double const period = height + gap;
    auto const without_copies = [&](double at) {
      return Vec3d{-at * at / period - period / 6, 2 * at / period, -1 / period};
    };
    Vec3d sum = has_background ? (z - period / 2) * Vec3d{-1, 2 / period, 0} : without_copies(z);
    // Each generation of images is neutral, and so has no uniform field. That of the near ones
    // goes.
    for_each_near_image(z, [&](double image_z, double contrast) {
      double const side = image_z <= 0 ? 1 : -1;
      sum += contrast * (without_copies(image_z) + side * Vec3d{-image_z, 1, 0});
    });
    if (has_plates) sum.y -= 2 * z / height;
    return (2 * std::numbers::pi / area) * sum;
  }
  DOPPIO_FORMULA static Push from_parabola(Vec3d const& parabola, double z) {
    return {{0, 0, -parabola.y - 2 * parabola.z * z}, dot(parabola, {1, z, z * z}) / 2};
  }

  DOPPIO_FORMULA void add_source(SlabMode const& mode, Phases const& at, double z, double charge,
                                 double* sums) const {
    double const low = exp(-mode.k * z);
    double const high = exp(-mode.k * (height - z));
    double const amplitudes[] = {amplitude(mode, z, bottom, top, low, high),
                                 amplitude(mode, height - z, top, bottom, high, low)};
    for (int side = 0; side < 2; ++side) {
      double const cosine = charge * amplitudes[side] * at.cos_x;
      double const sine = charge * amplitudes[side] * at.sin_x;
      sums[4 * side] += cosine * at.cos_y;
      sums[4 * side + 1] += cosine * at.sin_y;
      sums[4 * side + 2] += sine * at.cos_y;
      sums[4 * side + 3] += sine * at.sin_y;
    }
  }

  DOPPIO_FORMULA Push from_mode(SlabMode const& mode, Phases const& at, double z,
                                double const* sums) const {
    Push push;
    for (int side = 0; side < 2; ++side) {
      double const* const s = sums + 4 * side;
      double const with_cos_x = s[0] * at.cos_y + s[1] * at.sin_y;
      double const with_sin_x = s[2] * at.cos_y + s[3] * at.sin_y;
      double const value = with_cos_x * at.cos_x + with_sin_x * at.sin_x;
      Vec3d const force{mode.kx * (with_cos_x * at.sin_x - with_sin_x * at.cos_x),
                        mode.ky * ((s[0] * at.cos_x + s[2] * at.sin_x) * at.sin_y -
                                   (s[1] * at.cos_x + s[3] * at.sin_x) * at.cos_y),
                        (side == 0 ? mode.k : -mode.k) * value};
      push.add({force, value / 2}, mode.weight * exp(-mode.k * (side == 0 ? z : height - z)));
    }
    return push;
  }

  bool operator==(ChargedSlab const&) const = default;

 private:
  /// Of what lies beyond one plane, at that plane. The charge is `depth` from it, `near` and `far`
  /// are the contrasts, and the last two are the decays to both planes.
  DOPPIO_FORMULA double amplitude(SlabMode const& mode, double depth, double near, double far,
                                  double to_near, double to_far) const {
    double copies = mode.across_gap * to_far;
    if (layer == 0) return -mode.copies * copies;
    double const echo = near * far * mode.across_slab;
    double first = near * to_near;
    if (depth < layer) {
      copies += first * mode.across_gap * mode.across_slab;
      first *= echo * mode.across_slab;
    }
    if (height - depth < layer) copies += far * exp(-mode.k * (gap - height + depth));
    return mode.echoes * (first + echo * to_far) - mode.copies * copies;
  }
};

}  // namespace doppio
