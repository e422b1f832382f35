#include "electrostatics/tuning.hpp"

#include "electrostatics/error_estimate.hpp"
#include "mesh/geometry.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <optional>

namespace doppio {
namespace {

/// The error of one configuration scatters about the estimate, and more so for few charges.
double safety_factor(double charges) { return 0.93 / (1 + 1.5 / std::sqrt(charges)); }

/// Relative to the force between two neighbours. Below it, rounding is the larger error.
constexpr double least_error = 1e-14;
constexpr double most_tuned_points = 512.0 * 512 * 512;

/// In nanoseconds, from the `salt` benchmark.
struct Costs {
  double per_pair;  ///< of those in the lists, each once
  double per_row;   ///< of the stencil of a charge
  double per_point;
  double per_rough_point;  ///< on top of that, where no size is a power of two
};

Costs costs_of(CostModel model, int order) {
  constexpr Costs device{0.005, 0.024, 0.072, 0.015};
  Costs const host{2.9, order > 4 ? 3.0 : 2.5, 19, 15};
  if (model == CostModel::host) return host;
  // Beside the host's loops the device is idle, but its memory and the bus are not for free.
  return model == CostModel::device ? device : Costs{host.per_pair, 0.1, 1, 0};
}

/// The next even size that FFTs are quick at.
int smooth_size(double least) {
  for (int size = 2 * std::max(1, static_cast<int>(std::ceil(least / 2 - 1e-9)));; size += 2) {
    int rest = size;
    for (int const prime : {2, 3, 5}) {
      while (rest % prime == 0) rest /= prime;
    }
    if (rest == 1) return size;
  }
}

/// Where `is_too_high` turns true, from below.
template <class Test> double bisect(double low, double high, Test is_too_high) {
  while (high > 1.001 * low) {
    double const middle = std::sqrt(low * high);
    (is_too_high(middle) ? high : low) = middle;
  }
  return low;
}

class Tuner {
 public:
  Tuner(Solver const& solver, Box const& box, ChargeTotals const& totals, CostModel model,
        double target)
      : request_(solver.p3m.request),
        edges_(box.edges),
        error_(solver, box, totals),
        model_(model),
        charges_(totals.count),
        density_(solver.p3m.crowding * totals.count / box.volume()),
        target_(target),
        longest_(box.unique_range()) {
    if (auto const& slab = solver.p3m.slab; slab && slab->has_contrast()) {
      longest_ = std::min(longest_, 2 * slab->gap / 3);
    }
    if (request_.cutoff > 0) longest_ = request_.cutoff;
  }

  std::optional<P3mChoice> run() {
    if (request_.mesh.x > 0) {
      try_mesh(mesh_with(request_.mesh.x / edges_.x));
      return best_;
    }
    double const longest_edge = std::max({edges_.x, edges_.y, edges_.z});
    for (int size = 4;; size = smooth_size(size + 1)) {
      Vec3i const mesh = mesh_with(size / longest_edge);
      if (points(mesh) > most_tuned_points || mesh.x > request_.most_points ||
          points(mesh) * costs_of(model_, 1).per_point > least_cost_) {
        return best_;
      }
      if (mesh.x >= request_.fewest_points) try_mesh(mesh);
    }
  }

 private:
  static double points(Vec3i const& mesh) { return 1.0 * mesh.x * mesh.y * mesh.z; }

  /// From 0 to 1. A single factor of three costs about half of what other odd factors do.
  static double roughness(Vec3i const& mesh) {
    double sum = 0;
    for (unsigned const size : {mesh.x, mesh.y, mesh.z}) {
      unsigned const odd = size >> std::countr_zero(size);
      sum += odd == 1 ? 0 : odd == 3 ? 0.6 : 1;
    }
    return sum / 3;
  }

  Vec3i mesh_with(double per_spacing) const {
    Vec3i mesh = request_.mesh;
    for (int axis = 0; axis < 3; ++axis) {
      double const least = std::min(per_spacing * edges_[axis], most_tuned_points);
      if (mesh[axis] < 0) mesh[axis] = smooth_size(std::max(least, 4.0));
    }
    return mesh;
  }

  void try_mesh(Vec3i const& mesh) {
    int const highest =
        std::min(MeshGeometry::highest_order, std::min({mesh.x, mesh.y, mesh.z}) - 1);
    for (int order = highest; order > 0; --order) {
      if (request_.order < 0 || request_.order == order) try_order(mesh, order);
    }
  }

  /// The higher alpha is, the more of the error goes to the mesh and the less is left for pairs.
  void try_order(Vec3i const& mesh, int order) {
    auto const of_mesh = [&](double alpha) { return error_.of_mesh(alpha, mesh, order); };
    double const lowest = bisect(1 / longest_, 7 / longest_, [&](double alpha) {
      return error_.of_pairs(alpha, longest_) < target_;
    });
    if (cost(mesh, order, 0) > least_cost_ || of_mesh(lowest) > target_) return;
    double const highest =
        bisect(lowest, 1e3 * lowest, [&](double alpha) { return of_mesh(alpha) > target_; });

    double least_error_at_cutoff = target_;
    for (double const share : {0.01, 0.02, 0.04, 0.07, 0.1, 0.15, 0.22, 0.3, 0.4, 0.5, 0.65, 0.8}) {
      double const alpha = highest * std::pow(lowest / highest, share);
      double const mesh_error = of_mesh(alpha);
      auto const total = [&](double r) {
        return std::hypot(mesh_error, error_.of_pairs(alpha, r));
      };
      if (total(longest_) > least_error_at_cutoff) continue;
      double cutoff = longest_;
      if (request_.cutoff > 0) {
        least_error_at_cutoff = total(longest_);
      } else {
        auto const suffices = [&](double r) { return total(r) < target_; };
        cutoff = std::min(1.001 * bisect(1e-3 * longest_, longest_, suffices), longest_);
      }
      if (cost(mesh, order, cutoff) > least_cost_) continue;
      least_cost_ = cost(mesh, order, cutoff);
      best_ = {mesh, order, alpha * edges_.x, cutoff / edges_.x};
    }
  }

  double cost(Vec3i const& mesh, int order, double cutoff) const {
    Costs const costs = costs_of(model_, order);
    // Skin and clusters add about one distance between neighbours.
    double const reach = cutoff * std::cbrt(density_) + 1;
    double const pairs = 2 * std::numbers::pi / 3 * std::pow(reach, 3);
    return charges_ * (pairs * costs.per_pair + order * order * costs.per_row) +
           points(mesh) * (costs.per_point + roughness(mesh) * costs.per_rough_point);
  }

  P3mRequest request_;
  Vec3d edges_;
  ErrorEstimate error_;
  CostModel model_;
  double charges_, density_, target_, longest_;
  std::optional<P3mChoice> best_;
  double least_cost_ = HUGE_VAL;
};

}  // namespace

std::optional<P3mChoice> tune(Solver const& solver, Box const& box, ChargeTotals const& totals,
                              CostModel model) {
  double const usual_force = solver.given.prefactor * totals.squares / totals.count *
                             std::pow(totals.count / box.volume(), 2.0 / 3);
  double const accuracy = solver.p3m.request.accuracy;
  if (accuracy <= least_error * usual_force) return std::nullopt;
  auto const safe = Tuner(solver, box, totals, model, safety_factor(totals.count) * accuracy).run();
  return safe ? safe : Tuner(solver, box, totals, model, accuracy).run();
}

}  // namespace doppio
