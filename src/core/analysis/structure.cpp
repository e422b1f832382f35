#include "analysis/structure.hpp"

#include "analysis/nearby_points.hpp"

#include <algorithm>
#include <numbers>

namespace doppio {
namespace {

/// The waves (i, j, -reach) to (i, j, reach).
struct WaveRow {
  int i, j, reach;
};

std::vector<WaveRow> rows_within(int order) {
  std::vector<WaveRow> rows;
  for (int i = 0; i <= order; ++i) {
    for (int j = -order; j <= order; ++j) {
      int const rest = order * order - i * i - j * j;
      if (rest >= 0) rows.push_back({i, j, static_cast<int>(std::sqrt(rest))});
    }
  }
  return rows;
}

/// The distances from this rank's `centres` to their nearest others, as far as they are in range.
std::vector<double> nearest_distances(Survey& survey, std::vector<NamedPoint> centres,
                                      Selection const& others, double longest) {
  Box const& box = *survey.state.box;
  double const spacing = std::cbrt(box.volume() / static_cast<double>(survey.count(others) + 1));
  std::vector<NamedPoint> const offered = in_cell_order(survey.points(others), box, spacing);
  centres = in_cell_order(centres, box, spacing);
  std::vector<double> distances;
  // Most have a neighbour close by, so the range widens only for those that have none yet.
  for (double range = std::min(spacing / 2, longest);; range = std::min(2 * range, longest)) {
    auto const near = points_near(centres, offered, range, box, survey.ranks);
    PointCells const cells = cells_of(near, box, range);
    std::erase_if(centres, [&](NamedPoint const& centre) {
      double least2 = HUGE_VAL;
      cells.for_each_near(centre.folded, [&](Index j) {
        if (near[j].id == centre.id) return;
        least2 = std::min(least2, norm2(box.minimum_image(near[j].folded - centre.folded)));
      });
      bool const is_found = least2 <= range * range;
      if (is_found) distances.push_back(std::sqrt(least2));
      return is_found;
    });
    if (range == longest || !survey.ranks.any(!centres.empty())) return distances;
  }
}

}  // namespace

Curve structure_factor(Survey& survey, Selection const& selection, int order) {
  double const unit_wave = 2 * std::numbers::pi / survey.state.box->edges.x;
  std::vector<WaveRow> const rows = rows_within(order);
  std::size_t waves = 0;
  for (WaveRow const& row : rows) waves += 2 * row.reach + 1;
  std::vector<double> real(waves);
  std::vector<double> imaginary(waves);

  std::array<std::vector<double>, 3> cosines;
  std::array<std::vector<double>, 3> sines;
  for (NamedPoint const& point : survey.points(selection)) {
    for (int axis = 0; axis < 3; ++axis) {
      cosines[axis].clear();
      sines[axis].clear();
      for (int n = -order; n <= order; ++n) {
        cosines[axis].push_back(std::cos(n * unit_wave * point.folded[axis]));
        sines[axis].push_back(std::sin(n * unit_wave * point.folded[axis]));
      }
    }
    std::size_t wave = 0;
    for (auto const& [i, j, reach] : rows) {
      int const x = order + i;
      int const y = order + j;
      double const c = cosines[0][x] * cosines[1][y] - sines[0][x] * sines[1][y];
      double const s = sines[0][x] * cosines[1][y] + cosines[0][x] * sines[1][y];
      for (int z = order - reach; z <= order + reach; ++z, ++wave) {
        real[wave] += c * cosines[2][z] - s * sines[2][z];
        imaginary[wave] += s * cosines[2][z] + c * sines[2][z];
      }
    }
  }
  survey.ranks.sum(real);
  survey.ranks.sum(imaginary);

  std::vector<double> powers(order * order + 1);
  std::vector<double> counts(powers.size());
  std::size_t wave = 0;
  for (auto const& [i, j, reach] : rows) {
    for (int k = -reach; k <= reach; ++k, ++wave) {
      powers[i * i + j * j + k * k] += real[wave] * real[wave] + imaginary[wave] * imaginary[wave];
      counts[i * i + j * j + k * k] += 1;
    }
  }
  auto const particles = static_cast<double>(std::max<std::size_t>(survey.count(selection), 1));
  Curve curve;
  for (int n = 1; n <= order * order; ++n) {
    if (counts[n] == 0) continue;
    curve[0].push_back(unit_wave * std::sqrt(n));
    curve[1].push_back(powers[n] / (counts[n] * particles));
  }
  return curve;
}

Curve nearest_distribution(Survey& survey, Selection const& first, Selection const& second,
                           NearestBins const& bins) {
  auto const scaled = [&](double r) { return bins.is_logarithmic ? std::log(r) : r; };
  double const start = scaled(bins.lowest);
  double const width = (scaled(bins.highest) - start) / bins.count;
  std::vector<double> counts(bins.count + 1);  // the first is of those below the range
  for (double const r : nearest_distances(survey, survey.points(first), second, bins.highest)) {
    double const place = r < bins.lowest ? 0 : 1 + (scaled(r) - start) / width;
    if (place < bins.count + 1) counts[static_cast<std::size_t>(place)] += 1;
  }
  survey.ranks.sum(counts);

  auto const particles = static_cast<double>(std::max<std::size_t>(survey.count(first), 1));
  Curve curve;
  for (int k = 1; k <= bins.count; ++k) {
    if (bins.is_cumulative) counts[k] += counts[k - 1];
    double const centre = start + (k - 0.5) * width;
    curve[0].push_back(bins.is_logarithmic ? std::exp(centre) : centre);
    curve[1].push_back(counts[k] / particles);
  }
  return curve;
}

}  // namespace doppio
