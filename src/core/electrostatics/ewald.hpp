#pragma once

#include "mesh/geometry.hpp"
#include "physics/charged_slab.hpp"
#include "physics/coulomb.hpp"
#include "state/solver.hpp"

#include <cstdint>
#include <vector>

namespace doppio {

/// One wave number along one axis of the mesh.
struct AxisMode {
  double k;
  double slope;   ///< what differentiates: k, but zero for the shortest wave, which has no sign
  double factor;  ///< its part of the influence function
};

/// The charges that a sum over the mesh takes. Only a slab with a contrast has images.
enum class Sources : std::uint8_t { all, charges, images };

/// The long-range part of P3M in the present box, for host and device.
struct Ewald {
  Box box;
  MeshGeometry mesh;
  double prefactor = 0, alpha = 0, epsilon = 0;
  bool has_slab = false;
  ChargedSlab slab;

  Ewald() = default;
  /// Of a solver that has a mesh.
  Ewald(Solver const& solver, Box const& box);

  DOPPIO_FORMULA bool has_images() const { return slab.layer > 0; }
  DOPPIO_FORMULA double height_of(double z) const { return slab.clamped(box.fold(z, 2).inside); }

  /// Those of x, then of y, then of z.
  std::vector<AxisMode> axis_modes() const;
  std::vector<SlabMode> slab_modes() const;

  /// From a mode of the charges on the mesh to that of the potential.
  ///
  /// It is Hockney and Eastwood's optimum with the aliases of the smooth potential left out, which
  /// are small wherever the mesh is of use. Force and energy then share it, and it needs no table.
  DOPPIO_FORMULA static double influence(AxisMode const& x, AxisMode const& y, AxisMode const& z) {
    double const k2 = x.k * x.k + y.k * y.k + z.k * z.k;
    return k2 > 0 ? x.factor * y.factor * z.factor / k2 : 0;
  }
  /// `power` is the squared magnitude of the mode. Those with a slope along z stand for two.
  DOPPIO_FORMULA void add_mode(AxisMode const& x, AxisMode const& y, AxisMode const& z,
                               double power, CoulombSums& sums) const {
    Vec3d const k{x.k, y.k, z.k};
    if (norm2(k) == 0) return;
    double const energy = (z.slope != 0 ? 1 : 0.5) * influence(x, y, z) * power;
    double const strain = -2 * energy * (1 / norm2(k) + 1 / (4 * alpha * alpha));
    sums.energy += energy;
    sums.diagonal += Vec3d{energy, energy, energy} + strain * times(k, k);
    sums.off_diagonal += strain * Vec3d{y.slope * z.slope, z.slope * x.slope, x.slope * y.slope};
  }

  // A dielectric at infinity, and the uniform part of a slab's correction, each act through one
  // vector: the *moment*, to which every charge adds its share.
  DOPPIO_FORMULA bool has_moment() const { return has_slab || epsilon > 0; }
  DOPPIO_FORMULA Vec3d share_of_moment(Vec3d const& position, Vec3i const& image) const {
    if (has_slab) return slab.parabola_of(height_of(position.z));
    return box.unfolded(position, image);
  }
  /// On a unit charge. The energy of the dielectric is in `closed_terms` instead.
  DOPPIO_FORMULA Push from_moment(Vec3d const& moment, double z) const {
    Push push;
    if (!has_slab) return {-2 * dielectric_stiffness() * moment};
    double const height = height_of(z);
    push.add(ChargedSlab::from_parabola(moment, height), prefactor);
    push.add({{0, 0, 1}, -height}, slab.plate_field);
    return push;
  }

  /// What needs no loop: the energy of the charges with themselves, the background, the dielectric.
  CoulombSums closed_terms(ChargeTotals const& totals, Vec3d const& moment) const;

  /// Given `sum(Sources)`. Images count with half their energy with the charges, and none among
  /// themselves.
  template <class Sum> CoulombSums mesh_terms(Sum sum) const {
    CoulombSums const all = sum(Sources::all);
    if (!has_images()) return all;
    return {(all.energy + sum(Sources::charges).energy - sum(Sources::images).energy) / 2};
  }

  bool operator==(Ewald const&) const = default;

 private:
  DOPPIO_FORMULA double dielectric_stiffness() const {
    return 2 * std::numbers::pi * prefactor / ((2 * epsilon + 1) * box.volume());
  }
};

/// What the aliases of a wave add to the squared transform of the B-spline, relative to the wave's
/// own. `frequency` is in cycles per spacing, up to a half.
double aliased_share(double frequency, int order);

}  // namespace doppio
