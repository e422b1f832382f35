#include "electrostatics/error_estimate.hpp"

#include "electrostatics/ewald.hpp"

#include <algorithm>
#include <array>
#include <numbers>

namespace doppio {
namespace {

using std::numbers::pi;

constexpr int quadrature_nodes = 10;

/// One wave number along one axis, and its nearest alias.
struct Node {
  double k2, smooth;  ///< the latter is exp(-k^2 / 2 alpha^2)
  double aliased;     ///< see `aliased_share`
  double alias_k2, alias_smooth;
};

std::array<Node, quadrature_nodes> nodes_up_to(double end, double shortest, double alpha,
                                               int order) {
  std::array<Node, quadrature_nodes> row{};
  for (int n = 0; n < quadrature_nodes; ++n) {
    double const k = (n + 0.5) * end / quadrature_nodes;
    double const alias = 2 * shortest - k;
    auto const smooth = [&](double at) { return std::exp(-at * at / (2 * alpha * alpha)); };
    row[n] = {k * k, smooth(k), aliased_share(k / (2 * shortest), order), alias * alias,
              smooth(alias)};
  }
  return row;
}

/// The squared error of one mode, over (4 pi)^2, in a form that does not cancel.
double error_of_mode(Node const& x, Node const& y, Node const& z) {
  double const of_two = x.aliased + y.aliased + x.aliased * y.aliased;
  double const aliased = of_two + z.aliased + of_two * z.aliased;
  double const blurred = aliased * (2 + aliased) / ((1 + aliased) * (1 + aliased));
  return x.smooth * y.smooth * z.smooth * blurred / (x.k2 + y.k2 + z.k2) +
         x.alias_smooth * y.smooth * z.smooth / (x.alias_k2 + y.k2 + z.k2) +
         x.smooth * y.alias_smooth * z.smooth / (x.k2 + y.alias_k2 + z.k2) +
         x.smooth * y.smooth * z.alias_smooth / (x.k2 + y.k2 + z.alias_k2);
}

}  // namespace

ErrorEstimate::ErrorEstimate(Solver const& solver, Box const& box, ChargeTotals const& totals)
    : edges_(box.edges) {
  // Next to a plane, the images are as many again.
  double const sources = solver.p3m.slab && solver.p3m.slab->has_contrast() ? 2 : 1;
  scale_ = solver.given.prefactor * totals.squares *
           std::sqrt(sources * solver.p3m.crowding / (totals.count * box.volume()));
}

double ErrorEstimate::of_pairs(double alpha, double cutoff) const {
  double const x = alpha * cutoff;
  double const integral = std::pow(std::erfc(x), 2) / cutoff +
                          std::sqrt(2 / pi) * alpha * std::erfc(std::numbers::sqrt2 * x);
  return scale_ * std::sqrt(4 * pi * integral);
}

double ErrorEstimate::of_mesh(double alpha, Vec3i const& size, int order) const {
  // Beyond this many alpha, the smooth potential has no modes to speak of.
  constexpr double widest = 9;
  std::array<std::array<Node, quadrature_nodes>, 3> rows{};
  double weight = 16 * pi * pi;
  for (int axis = 0; axis < 3; ++axis) {
    double const shortest = pi * size[axis] / edges_[axis];
    double const end = std::min(shortest, widest * alpha);
    rows[axis] = nodes_up_to(end, shortest, alpha, order);
    weight *= end / (pi * quadrature_nodes);
  }
  double sum = 0;
  for (Node const& x : rows[0]) {
    for (Node const& y : rows[1]) {
      for (Node const& z : rows[2]) sum += error_of_mode(x, y, z);
    }
  }
  return scale_ * std::sqrt(weight * sum);
}

double estimated_error(Solver const& solver, Box const& box, ChargeTotals const& totals) {
  auto const& choice = solver.p3m.choice;
  if (totals.count == 0) return 0;
  if (!choice) return HUGE_VAL;
  ErrorEstimate const error(solver, box, totals);
  CoulombPair const pair = solver.pair(box);
  return std::hypot(error.of_pairs(pair.decay, pair.cutoff),
                    error.of_mesh(pair.decay, choice->mesh, choice->order));
}

}  // namespace doppio
