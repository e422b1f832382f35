#include "cuda/body_tables.hpp"

#include <algorithm>
#include <numeric>

namespace doppio::cuda {

void BodyTables::lay_out(Particles const& known) {
  links_.clear();
  find_sites(known);
  std::vector<Index> excluded;
  if (state_.pair_table->has<Dpd>() || state_.transport->longest_range() > 0) {
    for (ParticleId const id : known.exclusion_pool().entries()) excluded.push_back(known.find(id));
  }
  excluded_homes_ = links_.keep(excluded);
}

void BodyTables::find_sites(Particles const& known) {
  sites_ = {};
  auto const flags = known.read(column::propagation);
  auto const wanted = known.read(column::site_reference);
  if (!flags || !wanted) return;
  auto const is_site = [&](Index home) { return (flags(home) & propagation::site) != 0; };

  std::vector<Index> references(known.size(), not_found);
  std::vector<Index> followers;
  std::vector<Index> row_starts(known.size() + 1);
  for (Index home = 0; home < std::ssize(known); ++home) {
    Index const reference = is_site(home) ? known.find(wanted(home)) : not_found;
    if (reference == not_found || is_site(reference)) continue;
    references[home] = reference;
    followers.push_back(home);
    ++row_starts[reference + 1];
  }
  std::inclusive_scan(row_starts.begin(), row_starts.end(), row_starts.begin());
  auto const id = known.read(column::id);
  std::ranges::sort(followers, {},
                    [&](Index home) { return std::pair(references[home], id(home)); });
  sites_ = {links_.keep(references), links_.keep(row_starts), links_.keep(followers)};
}

BodyState BodyTables::prepare(BodyColumns const& columns, PairLookup const& pairs,
                              std::size_t particles) {
  if (around_at_ != state_.constraints.revision()) {
    around_at_.reset();
    surroundings_.clear();
    around_ = Surroundings::place(*state_.constraints, pairs, surroundings_);
    around_at_ = state_.constraints.revision();
  }
  around_.pairs = pairs;
  centre_types_.assign(state_.dynamics->fixed_centres, stream_);
  bool const has_rigid_bonds = state_.bond_table->has<RigidBond>();
  for (auto* const buffer : {&wishes_, &courses_}) buffer->resize(has_rigid_bonds ? particles : 0);

  BodyState bodies{.columns = columns,
                   .around = around_,
                   .excluded_homes = excluded_homes_,
                   .centre_types = centre_types_.data(),
                   .centres = static_cast<int>(centre_types_.size()),
                   .wishes = wishes_.data(),
                   .courses = courses_.data()};
  sums_.reset(bodies.first_load() + 4 * around_.surface_count, particles);
  bodies.sums = sums_.view();
  return bodies;
}

}  // namespace doppio::cuda
