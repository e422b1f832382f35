#include "host/pair_forces.hpp"

#include "decomposition/halo.hpp"
#include "engine/crowding.hpp"
#include "engine/engine.hpp"
#include "engine/giants.hpp"
#include "host/reductions.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <unordered_map>

namespace doppio::host {

void PairForces::share_out_classes() {
  is_giant_ = choose_giants(matrix_, counts_);
  // Between two builds the piston takes less than half the skin, and so a quarter, off an edge.
  double const unique = (state_.dynamics->barostat ? 0.5 : 1) * state_.box->unique_range();
  for (int a = 0; a < matrix_.classes(); ++a) {
    for (int b = a; b < matrix_.classes(); ++b) {
      bool const is_far =
          counts_[a] > 0 && counts_[b] > 0 && matrix_(a, b).range > unique &&
          state_.list_settings->may_reach_far(matrix_.type_of(a), matrix_.type_of(b));
      if (is_far && !is_giant_[a] && !is_giant_[b])
        is_giant_[counts_[a] < counts_[b] ? a : b] = true;
    }
  }
  has_giants_ = std::ranges::count(is_giant_, true) > 0;
  near_matrix_ = PairMatrix(*state_.pair_table, [&](int type) {
    return counts_[matrix_.class_of(type)] > 0 && !is_giant_[matrix_.class_of(type)];
  });
  has_torques_ = near_matrix_.has<GayBerne>();
  has_friction_ = near_matrix_.has<Dpd>();
}

void PairForces::rebuild(DomainGrid const& grid, bool was_edited) {
  Particles& particles = state_.particles;
  if (was_edited) {
    matrix_ = PairMatrix(*state_.pair_table);
    counts_ = count_classes(particles, matrix_);
    ranks_.sum(counts_);
  }
  if (was_edited || state_.dynamics->barostat) share_out_classes();
  built_in_ = *state_.box;
  skin_ = farthest_ = 0;
  if (!any()) return;

  double const cutoff = (has_near_pairs() ? near_matrix_ : matrix_).longest_range();
  double const density = std::reduce(counts_.begin(), counts_.end()) / state_.box->volume();
  skin_ = usable_skin(state_, loop().preferred_skin(cutoff, density));
  if (has_near_pairs()) {
    double const range = cutoff + skin_;
    particles.keep(loop().spatial_order(particles, near_matrix_, range));
    halo_.connect(particles, half_shell_routes(particles, grid, {range, range, range}), ranks_);
    auto const cutoff_of = [&](int a, int b) { return near_matrix_.between_types(a, b).range; };
    check_crowding({particles, &halo_.particles(), loop().bytes_per_pair(), skin_, cutoff_of},
                   state_, ranks_);
    ranks_.fail_together([&] {
      loop().build(particles, halo_.particles(), near_matrix_, skin_);
      list_excluded_friction();
    });
  }
  if (!has_giants_) return;
  auto const cutoff_of = [&](int type_a, int type_b) {
    int const a = matrix_.class_of(type_a);
    int const b = matrix_.class_of(type_b);
    return is_giant_[a] || is_giant_[b] ? matrix_(a, b).range : 0;
  };
  check_crowding({particles, nullptr, PlannedList::singly, skin_, cutoff_of}, state_, ranks_);
  giants_.build(particles, *state_.box, matrix_, is_giant_, skin_, ranks_);
}

void PairForces::list_excluded_friction() {
  Particles const& owned = state_.particles;
  excluded_friction_.clear();
  if (!has_friction_ || !owned.has(column::exclusion_row.id)) return;
  excluded_friction_.reset(owned, halo_.particles(), near_matrix_);
  std::unordered_multimap<ParticleId, Index> copies;
  for (Index j = 0; j < std::ssize(owned) + std::ssize(halo_.particles()); ++j)
    copies.emplace(excluded_friction_.id_of(j), j);
  for (Index i = 0; i < std::ssize(owned); ++i) {
    for (ParticleId const id : owned.exclusions(i)) {
      for (auto [copy, end] = copies.equal_range(id); copy != end; ++copy) {
        if (copy->second > i) excluded_friction_.add(i, copy->second, /*excluded=*/true);
      }
    }
  }
}

double PairForces::track() {
  double moved = has_near_pairs() ? loop().track(state_.particles) : 0;
  if (has_giants_) moved = std::max(moved, giants_.track(state_.particles));
  return moved + state_.box->image_drift(built_in_);
}

void PairForces::follow(double farthest) {
  farthest_ = farthest;
  if (has_near_pairs()) {
    halo_.move_images(*state_.box);
    halo_.update(column::position, state_.particles, ranks_);
  }
  if (has_giants_) giants_.ghosts().update(column::position, state_.particles, ranks_);
}

void PairForces::prepare(Ghosts& ghosts, PairBath const& bath) {
  if (bath.active) ghosts.update(column::velocity, state_.particles, ranks_);
  if (!state_.particles.has(column::torque.id) || !matrix_.has<GayBerne>()) return;
  ghosts.update(column::orientation, state_.particles, ranks_);
  ghosts.particles().zero(column::torque);
}

void PairForces::return_sums(Ghosts& ghosts) {
  ghosts.return_sums(column::force, state_.particles, ranks_);
  if (state_.particles.has(column::torque.id) && matrix_.has<GayBerne>()) {
    ghosts.return_sums(column::torque, state_.particles, ranks_);
  }
}

void PairForces::set_forces(PairBath const& bath, bool weighs_virial) {
  Particles& particles = state_.particles;
  Box const& box = *state_.box;
  virial_ = {};
  if (has_near_pairs()) {
    prepare(halo_, bath);
    loop().set_forces(particles, halo_, farthest_, box, bath);
    if (weighs_virial) virial_ = force_moment(particles) + force_moment(halo_.particles());
    if (bath.active) excluded_friction_.add_forces(particles, halo_.particles(), box, bath);
    return_sums(halo_);
  } else {
    particles.zero(column::force);
  }
  if (!has_giants_) return;
  Ghosts& ghosts = giants_.ghosts();
  prepare(ghosts, bath);
  ghosts.particles().zero(column::force);
  virial_ += giants_.pairs().add_forces(particles, ghosts.particles(), box, bath);
  return_sums(ghosts);
}

void PairForces::measure(Measurement& measurement) {
  if (has_near_pairs()) {
    Measurement near(measurement.quantity(), near_matrix_, 0);
    loop().measure(state_.particles, halo_.particles(), farthest_, near);
    measurement.add_pairs_of(near);
  }
  if (has_giants_)
    giants_.pairs().measure(state_.particles, giants_.ghosts().particles(), *state_.box,
                            measurement);
}

}  // namespace doppio::host
