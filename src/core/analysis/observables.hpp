#pragma once

#include "analysis/survey.hpp"

#include <functional>
#include <optional>
#include <vector>

namespace doppio {

using Extents = std::vector<std::size_t>;

/// Values in row-major order. Only the root is sure to have them.
struct Sample {
  Extents shape;
  std::vector<double> values;
};

/// A quantity that can be had of any system. It never changes.
struct Observable {
  std::optional<Extents> shape;  ///< empty if it follows the number of particles of some types
  std::function<Sample(Survey&)> calculate;  ///< collective
};

namespace observable {

Observable rows(Selection selection, Reading reading);
/// With `by_mass`, the mean.
Observable sum(Selection selection, Reading reading, Reduction reduction);
Observable count(Selection selection);

/// Of consecutive particles, by the minimum image.
enum class ChainQuantity : std::uint8_t { distances, angles, dihedrals, persistence };
Observable along_chain(Selection selection, ChainQuantity quantity);
Observable pairwise_distances(Selection first, Selection second);

/// Per volume, or with `is_mean` per particle in the bin.
Observable profile(Selection selection, Binning const& bins, Reading reading, bool is_mean);
Observable radial_distribution(Selection first, std::optional<Selection> second,
                               DistanceBins const& bins);

Observable energy(bool removes_flow);
Observable pressure(bool removes_flow);
Observable pressure_tensor(bool removes_flow);
Observable temperature(bool removes_flow);
Observable friction_stress();

}  // namespace observable
}  // namespace doppio
