#include "analysis/host_sampler.hpp"

#include "analysis/near_pairs.hpp"
#include "analysis/nearby_points.hpp"
#include "engine/pair_matrix.hpp"
#include "physics/pair_geometry.hpp"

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

std::array<double, 9> HostSampler::friction_stress() {
  PairMatrix const matrix(*state_.pair_table);
  Box const& box = *state_.box;
  std::array<double, 9> stress{};
  for_each_near_pair(state_, ranks_, matrix.longest_range_of<Dpd>(), {}, [&](NearPair const& pair) {
    auto const& [a, b, separation, is_excluded] = pair;
    auto const* const friction = matrix.between_types(a.type(), b.type()).find<Dpd>();
    if (friction == nullptr) return;
    Vec3d const u = box.relative_velocity(a.position, a.velocity, b.position, b.velocity);
    Vec3d const force = dpd_force(*friction, separation, u, {}, 0);
    for (int k = 0; k < 9; ++k) stress[k] += separation[k / 3] * force[k % 3] / box.volume();
  });
  ranks_.sum(stress);
  return stress;
}

}  // namespace doppio
