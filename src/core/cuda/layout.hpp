#pragma once

#include "base/box.hpp"
#include "base/vector.hpp"

#include <cstddef>

namespace doppio::cuda {

/// The scale of the compact positions, which hold each coordinate as a 32-bit fraction of a period.
/// The difference of two such integers wraps around, and so is the minimum image.
///
/// The period is the box edge where that resolves the potentials well. Otherwise, and along open
/// axes, it is shorter, and distant particles may look close. Lists are then checked against the
/// doubles; between true neighbours the compact difference is still the right one.
struct Lattice {
  Vec3d per_period;
  Vec3<float> unit;        ///< the length of one count
  bool ambiguous = false;  ///< whether any period differs from a periodic edge

  Vec3d periods_per_edge;

  /// Scales the periods with the edges.
  void follow(Box const& box);

  bool operator==(Lattice const&) const = default;
};

/// Cuts space into rows along x, at least the usual list range wide, and the rows into short cells.
/// What a row offers a particle is then one run of memory, or two across the boundary.
///
/// The grid repeats within a period of the Lattice as often as it takes to keep the number of cells
/// in proportion to the particles. Wider cells would make a droplet in a large box quadratic.
struct CellGrid {
  Vec3i cells;
  Vec3i repeats;
  Vec3<float> width;

  DOPPIO_PORTABLE int size() const { return cells.x * cells.y * cells.z; }

  bool operator==(CellGrid const&) const = default;
};

/// The lengths that the lists are built with.
struct Ranges {
  double shortest_cutoff, longest_cutoff, skin;
  double usual_cutoff = longest_cutoff;  ///< without the giants
};

struct Layout {
  Lattice lattice;
  CellGrid grid;
  /// What a list reaches beyond the cutoff: the skin, and a margin for all rounding.
  float padding = 0;
  float half_skin2 = 0;

  Layout() = default;
  Layout(Box const& box, std::size_t particles, Ranges const& ranges);
  /// For particles with no pair potential, which never outrun their lists.
  static Layout without_pairs(Box const& box, std::size_t particles);

  bool operator==(Layout const&) const = default;
};

/// `density` is that of the whole box.
double preferred_skin(double cutoff, double density);

}  // namespace doppio::cuda
