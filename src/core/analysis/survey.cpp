#include "analysis/survey.hpp"

#include "analysis/nearby_points.hpp"
#include "engine/laws.hpp"
#include "parallel/messages.hpp"

#include <algorithm>

namespace doppio {
namespace {

double trace(std::array<double, 9> const& tensor) { return tensor[0] + tensor[4] + tensor[8]; }

/// The pairs of one point from each list that are the same particle.
double count_identical(std::vector<NamedPoint> const& first,
                       std::vector<NamedPoint> const& second) {
  std::vector<ParticleId> ids(second.size());
  std::ranges::transform(second, ids.begin(), &NamedPoint::id);
  std::ranges::sort(ids);
  std::size_t count = 0;
  for (NamedPoint const& point : first) count += std::ranges::equal_range(ids, point.id).size();
  return static_cast<double>(count);
}

/// Those that take a degree of freedom from the velocities. One between held particles takes none,
/// and Brownian dynamics draws velocities without regard to bonds.
std::int64_t count_rigid_bonds(State const& state, Communicator const& ranks) {
  if (!state.bond_table->has<RigidBond>()) return 0;
  // Other columns might have to come from a device.
  BodyColumns const columns{.id = state.particles.read(column::id),
                            .fixed = state.particles.read(column::fixed),
                            .propagation = state.particles.read(column::propagation)};
  Laws const laws(*state.dynamics, *state.box, *state.clock);
  std::vector<ParticleId> held;
  std::vector<ParticleId> diffusing;
  std::vector<ParticleId> partners;  // of the other ends
  state.particles.for_each_bond([&](Index i, Bond const& bond) {
    if (!state.bond_table->is<RigidBond>(bond)) return;
    Body const end{columns, i, {}, {}};
    if (end.is_left_in_place() || norm2(end.freedom()) == 0) {
      held.push_back(end.id());
    } else if (laws.translation(end) == Equation::brownian) {
      diffusing.push_back(end.id());
    } else {
      partners.push_back(bond.other_end(end.id()));
    }
  });
  if (!ranks.any(!partners.empty())) return 0;
  for (auto* const ids : {&held, &diffusing}) {
    *ids = on_all(std::move(*ids), ranks);
    std::ranges::sort(*ids);
  }
  std::int64_t halves = 0;
  for (ParticleId const partner : partners) {
    if (std::ranges::binary_search(diffusing, partner)) continue;
    halves += std::ranges::binary_search(held, partner) ? 2 : 1;
  }
  return ranks.sum(halves) / 2;
}

}  // namespace

std::vector<Vec3d> Survey::read(Chosen const& chosen, Reading reading) {
  std::vector<Vec3d> values;
  ranks.fail_together(
      [&] { values = sampler().read({.reading = reading, .box = *state.box}, chosen); });
  return values;
}

template <class T> std::vector<T> Survey::in_order(std::vector<T> own, Chosen const& chosen) const {
  std::vector<T> const values = on_root(std::move(own), ranks);
  std::vector<std::int64_t> const places = on_root(chosen.places, ranks);
  std::vector<T> ordered(values.size());
  for (std::size_t k = 0; k < values.size(); ++k) ordered[places[k]] = values[k];
  return ordered;
}

std::vector<Vec3d> Survey::rows(Selection const& selection, Reading reading) {
  auto const chosen = choose(selection, /*needs_order=*/true);
  return in_order(read(*chosen, reading), *chosen);
}

std::vector<ParticleId> Survey::ids(Selection const& selection) {
  auto const chosen = choose(selection, /*needs_order=*/true);
  auto const id = state.particles.read(column::id);
  std::vector<ParticleId> own(chosen->rows.size());
  std::ranges::transform(chosen->rows, own.begin(), [&](Index row) { return id(row); });
  return in_order(std::move(own), *chosen);
}

std::vector<NamedPoint> Survey::points(Selection const& selection) {
  auto const chosen = choose(selection, /*needs_order=*/false);
  std::vector<Vec3d> const places = read(*chosen, Reading::folded_position);
  auto const id = state.particles.read(column::id);
  std::vector<NamedPoint> named(places.size());
  for (std::size_t k = 0; k < named.size(); ++k) named[k] = {places[k], id(chosen->rows[k])};
  return named;
}

std::vector<double> Survey::sums(Selection const& selection, Probe probe) {
  auto const chosen = choose(selection, /*needs_order=*/false);
  probe.box = *state.box;
  std::vector<double> found;
  ranks.fail_together([&] { found = sampler().tally(probe, *chosen); });
  ranks.sum(found);
  return found;
}

Survey::PairCounts Survey::pair_counts(DistanceBins bins, Selection const& first,
                                       Selection const* second) {
  std::vector<NamedPoint> const centres = points(first);
  std::vector<NamedPoint> others = second != nullptr ? points(*second) : centres;
  bool const has_each_once = second == nullptr && !first.size();  // a list of ids may repeat one
  auto const own = static_cast<double>(centres.size());
  std::array sizes{own, static_cast<double>(others.size()),
                   has_each_once ? own : count_identical(centres, others)};
  ranks.sum(sizes);
  others = points_near(centres, std::move(others), bins.highest, *state.box, ranks);

  bins.takes_one_order = second == nullptr;
  PairCounts counts{.in_all = sizes[0] * sizes[1] - sizes[2]};
  ranks.fail_together(
      [&] { counts.by_bin = sampler().count_pairs(bins, *state.box, centres, others); });
  ranks.sum(counts.by_bin);
  for (double& count : counts.by_bin) count *= bins.takes_one_order ? 2 : 1;
  return counts;
}

KineticSums Survey::motion() {
  static Selection const everyone;
  std::vector<double> const found = sums(everyone, {.reduction = Reduction::motion});
  double const* const masses = &found[MotionSums::mass];
  double const* const momentum = &found[MotionSums::momentum];
  KineticSums kinetic{.free_axes = found[MotionSums::free_axes]};
  for (int k = 0; k < 9; ++k) {
    double const mass = std::sqrt(masses[k / 3] * masses[k % 3]);
    if (mass == 0) continue;
    if (k / 3 == k % 3) ++kinetic.drifting_axes;
    double const of_rest = found[MotionSums::of_rest + k];
    kinetic.whole[k] = of_rest + found[MotionSums::of_flow + k];
    kinetic.peculiar[k] = of_rest - momentum[k / 3] * momentum[k % 3] / mass;
  }
  return kinetic;
}

Measurement Survey::measure(Quantity quantity, bool removes_flow) {
  // First, since a measurement may move the particles on a device.
  auto const peculiar = removes_flow ? std::optional(motion().peculiar) : std::nullopt;
  Measurement measurement = measure_(quantity);
  auto const kinetic = measurement[Measurement::kinetic_term];
  if (peculiar && quantity == Quantity::energy) kinetic[0] = trace(*peculiar) / 2;
  if (peculiar && quantity == Quantity::virial) std::ranges::copy(*peculiar, kinetic.begin());
  return measurement;
}

double Survey::temperature(bool removes_flow) {
  KineticSums const kinetic = motion();
  double const freedom = kinetic.free_axes - (removes_flow ? kinetic.drifting_axes : 0) -
                         static_cast<double>(count_rigid_bonds(state, ranks));
  return freedom > 0 ? trace(removes_flow ? kinetic.peculiar : kinetic.whole) / freedom : 0;
}

}  // namespace doppio
