#pragma once

#include "decomposition/domain_grid.hpp"
#include "decomposition/ghosts.hpp"
#include "state/particles.hpp"

#include <vector>

namespace doppio::host {

/// A copy of some of a rank's particles with a half-shell halo of its own, so that the others never
/// meet the range of what acts between these. `all` must keep its order from one `choose` to the
/// next.
struct Subset {
  Particles particles;
  std::vector<Index> originals;  ///< their places in `all`
  Ghosts halo;
  Box connected_in;

  /// Takes ids and positions.
  void choose(Particles const& all, std::vector<Index> chosen);
  /// Takes a further column of one component.
  template <class T> void copy(Column<T> column, Particles const& all) {
    auto const from = all.read(column);
    auto const to = particles.write(column);
    for (std::size_t k = 0; k < originals.size(); ++k)
      to(k) = from.value_or(originals[k], static_cast<T>(column.info().initial));
  }
  void copy_positions(Particles const& all);
  /// Precedes `connect`.
  void reorder(std::vector<Index> order);

  // Collective.
  void connect(DomainGrid const& grid, double range, Communicator const& ranks);
  /// Brings the ghosts to the positions that were last copied.
  void update_halo(Box const& box, Communicator const& ranks);
};

}  // namespace doppio::host
