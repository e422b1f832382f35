#include "electrostatics/ewald.hpp"

#include <algorithm>
#include <numbers>

namespace doppio {
namespace {

using std::numbers::pi;

double even_power(double x, int half_exponent) {
  double product = 1;
  for (int k = 0; k < half_exponent; ++k) product *= x * x;
  return product;
}

/// The modes beyond k, as an integral with room for their being discrete, bound the force error.
double far_cut_for(double pair_error, double distance, Vec3d const& edges) {
  double const spacings = 2 * pi * (1 / edges.x + 1 / edges.y);
  auto const error = [&](double k) {
    return 2 * std::exp(-k * distance) * (k + 1 / distance + spacings) * (1 / distance + spacings) /
           -std::expm1(-k * edges.z);
  };
  double k = 1 / distance;
  while (error(k) > pair_error) k *= 1.02;
  return k / (2 * pi);
}

ChargedSlab slab_in(Box const& box, SlabSettings const& settings, double cutoff) {
  ChargedSlab slab{.height = box.edges.z - settings.gap,
                   .gap = settings.gap,
                   .area = box.edges.x * box.edges.y,
                   .top = settings.top,
                   .bottom = settings.bottom,
                   .far_cut = settings.far_cut,
                   .has_plates = settings.has_plates,
                   .has_background = settings.neutralizes};
  slab.plate_field = settings.voltage / slab.height;
  double nearest = slab.gap;
  if (settings.has_contrast()) {
    // No charge may be within the cutoff of the periodic copy of an image.
    slab.layer = std::min(slab.gap / 3, slab.gap - cutoff);
    nearest = std::min(slab.layer, slab.height);
  }
  if (slab.far_cut <= 0 && nearest > 0) {
    slab.far_cut = far_cut_for(settings.pair_error, nearest, box.edges);
  }
  return slab;
}

}  // namespace

double aliased_share(double frequency, int order) {
  constexpr int summed = 8;
  double sum = 0;
  for (double const f : {frequency, -frequency}) {
    for (int m = 1; m <= summed; ++m) sum += even_power(f / (m + f), order);
    double const rest = summed + 0.5 + f;
    sum += even_power(f / rest, order) * rest / (2 * order - 1);
  }
  return sum;
}

Ewald::Ewald(Solver const& solver, Box const& box)
    : box(box), prefactor(solver.given.prefactor), epsilon(solver.p3m.epsilon) {
  P3mChoice const choice = solver.p3m.choice.value_or(P3mChoice());
  CoulombPair const pair = solver.pair(box);
  alpha = pair.decay;
  mesh = {.size = choice.mesh, .order = choice.order, .offset = solver.p3m.offset};
  for (int axis = 0; axis < 3; ++axis) mesh.per_spacing[axis] = mesh.size[axis] / box.edges[axis];
  if (auto const& settings = solver.p3m.slab) {
    has_slab = true;
    slab = slab_in(box, *settings, pair.cutoff);
  }
}

std::vector<AxisMode> Ewald::axis_modes() const {
  std::vector<AxisMode> modes;
  for (int axis = 0; axis < 3; ++axis) {
    int const size = mesh.size[axis];
    double const scale = axis == 0 ? 4 * pi * prefactor / box.volume() : 1;
    for (int index = 0; index < size; ++index) {
      int const n = 2 * index > size ? index - size : index;
      double const k = 2 * pi * n / box.edges[axis];
      double const frequency = std::abs(n) / static_cast<double>(size);
      double const spline =
          n == 0 ? 1 : even_power(std::sin(pi * frequency) / (pi * frequency), mesh.order);
      double const with_aliases = 1 + aliased_share(frequency, mesh.order);
      modes.push_back({k, 2 * index == size ? 0 : k,
                       scale * std::exp(-k * k / (4 * alpha * alpha)) /
                           (spline * with_aliases * with_aliases)});
    }
  }
  return modes;
}

std::vector<SlabMode> Ewald::slab_modes() const {
  std::vector<SlabMode> modes;
  for (int p = 0; has_slab && p <= slab.far_cut * box.edges.x; ++p) {
    for (int q = p == 0 ? 1 : 0; q <= slab.far_cut * box.edges.y; ++q) {
      double const kx = 2 * pi * p / box.edges.x;
      double const ky = 2 * pi * q / box.edges.y;
      double const k = std::hypot(kx, ky);
      if (k > 2 * pi * slab.far_cut) break;
      double const signs = p > 0 && q > 0 ? 4 : 2;
      double const across = std::exp(-k * slab.height);
      modes.push_back({p, q, kx, ky, k, prefactor * signs * 2 * pi / (slab.area * k), across,
                       std::exp(-k * slab.gap), 1 / (1 - slab.top * slab.bottom * across * across),
                       -1 / std::expm1(-k * box.edges.z)});
    }
  }
  return modes;
}

CoulombSums Ewald::closed_terms(ChargeTotals const& totals, Vec3d const& moment) const {
  CoulombSums sums{-prefactor * alpha * std::numbers::inv_sqrtpi * totals.squares};
  double const background =
      -prefactor * pi * totals.net * totals.net / (2 * box.volume() * alpha * alpha);
  sums.add(background, background, 0, {});
  if (has_moment() && !has_slab) {
    double const energy = dielectric_stiffness() * norm2(moment);
    sums.add(energy, energy, -2 * dielectric_stiffness(), moment);
  }
  return sums;
}

}  // namespace doppio
