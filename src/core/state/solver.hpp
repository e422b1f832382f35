#pragma once

#include "base/box.hpp"
#include "base/vector.hpp"
#include "physics/coulomb.hpp"

#include <algorithm>
#include <climits>
#include <optional>

namespace doppio {

/// What tuning finds. The lengths are in units of the edge along x, and so follow the box.
struct P3mChoice {
  Vec3i mesh;
  int order = 0;
  double alpha_L = 0, r_cut_iL = 0;
};

/// What a script asks of tuning. A value of -1 is left to it.
struct P3mRequest {
  double accuracy = 0;
  Vec3i mesh{-1, -1, -1};
  int order = -1;
  double cutoff = -1;
  int fewest_points = 0, most_points = INT_MAX;  ///< along x
};

struct SlabSettings {
  double gap = 0, pair_error = 0;
  double far_cut = -1;  ///< from the pair error, unless it is positive
  double top = 0, bottom = 0;
  bool has_plates = false, neutralizes = true;
  double voltage = 0;

  bool has_contrast() const { return top != 0 || bottom != 0; }
};

struct P3m {
  P3mRequest request;
  double given_alpha = 0;  ///< if positive, the request is complete and needs no tuning
  std::optional<P3mChoice> choice;
  double crowding = 1;  ///< of the charges at the tuning
  double estimated_error = 0;
  Vec3d offset{0.5, 0.5, 0.5};
  double epsilon = 0;
  bool single_precision = false, retunes = false;
  std::optional<SlabSettings> slab;
};

/// How charges act on each other.
struct Solver {
  /// Of P3M it has only the method and the prefactor.
  CoulombPair given;
  P3m p3m;
  std::optional<double> neutrality_tolerance;

  bool is_p3m() const { return given.method == CoulombMethod::ewald; }
  bool has_mesh() const { return is_p3m() && p3m.choice.has_value(); }

  CoulombPair pair(Box const& box) const {
    // From here on the real-space term is below the rounding of a double.
    constexpr double longest_useful = 6.2;
    CoulombPair pair = given;
    if (is_p3m() && p3m.choice) {
      pair.decay = p3m.choice->alpha_L / box.edges.x;
      pair.cutoff = std::min(
          {p3m.choice->r_cut_iL * box.edges.x, box.unique_range(), longest_useful / pair.decay});
    }
    return pair;
  }
};

/// Over the particles of all ranks that have a charge.
struct ChargeTotals {
  double count = 0, net = 0, absolute = 0, squares = 0;
  double smallest = 0;

  bool operator==(ChargeTotals const&) const = default;
};

}  // namespace doppio
