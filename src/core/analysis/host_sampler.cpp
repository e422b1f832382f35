#include "analysis/host_sampler.hpp"

#include "analysis/nearby_points.hpp"
#include "analysis/pair_queries.hpp"

namespace doppio {

std::vector<Vec3d> HostSampler::read(Probe const& probe, Chosen const& chosen) {
  Bodies const bodies(state_.particles);
  std::vector<Vec3d> values(chosen.rows.size());
  std::ranges::transform(chosen.rows, values.begin(),
                         [&](Index row) { return probe.read(bodies[row]); });
  return values;
}

std::vector<double> HostSampler::tally(Probe const& probe, Chosen const& chosen) {
  Bodies const bodies(state_.particles);
  std::vector<double> sums(probe.sums());
  for (Index const row : chosen.rows) {
    probe.tally(bodies[row], [&](std::size_t sum, double addend) { sums[sum] += addend; });
  }
  return sums;
}

std::vector<double> HostSampler::count_pairs(DistanceBins const& bins, Box const& box,
                                             std::span<NamedPoint const> first,
                                             std::span<NamedPoint const> second) {
  std::vector<NamedPoint> const others = in_cell_order(second, box, bins.highest);
  PointCells const cells = cells_of(others, box, bins.highest);
  std::vector<double> counts(bins.count);
  for (NamedPoint const& own : in_cell_order(first, box, bins.highest)) {
    cells.for_each_near(own.folded, [&](Index j) {
      if (int const bin = bins.locate(box, own, others[j]); bin >= 0) counts[bin] += 1;
    });
  }
  return counts;
}

std::array<double, 9> HostSampler::friction_stress() { return dpd_stress(state_, ranks_); }

}  // namespace doppio
