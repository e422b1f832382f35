#include "analysis/selection.hpp"

#include "analysis/type_set.hpp"
#include "base/error.hpp"
#include "parallel/messages.hpp"

#include <algorithm>
#include <atomic>

namespace doppio {
namespace {

std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

void choose_ids(Chosen& chosen, std::vector<ParticleId> const& ids, Particles const& particles,
                Communicator const& ranks) {
  IdIndex const& index = particles.index();
  for (std::int64_t place = 0; place < std::ssize(ids); ++place) {
    Index const row = index.find(ids[place]);
    if (row == not_found) continue;
    chosen.rows.push_back(row);
    chosen.places.push_back(place);
  }
  chosen.total = ids.size();
  if (ranks.sum(std::int64_t{std::ssize(chosen.rows)}) == std::ssize(ids)) return;

  std::vector<double> is_found(ids.size());
  for (std::int64_t const place : chosen.places) is_found[place] = 1;
  ranks.sum(is_found);
  fail(ErrorKind::invalid_state, "particle ",
       ids[std::ranges::find(is_found, 0) - is_found.begin()], " does not exist");
}

void choose_types(Chosen& chosen, TypeSet const& types, bool needs_order,
                  Particles const& particles, Communicator const& ranks) {
  auto const type = particles.read(column::type);
  for (Index row = 0; row < std::ssize(particles); ++row) {
    if (types.contains(type.value_or(row, 0))) chosen.rows.push_back(row);
  }
  chosen.total = ranks.sum(std::int64_t{std::ssize(chosen.rows)});
  if (!needs_order) return;

  auto const id = particles.read(column::id);
  std::vector<ParticleId> own(chosen.rows.size());
  std::ranges::transform(chosen.rows, own.begin(), [&](Index row) { return id(row); });
  std::vector<ParticleId> all = on_all(own, ranks);
  std::ranges::sort(all);
  for (ParticleId const one : own) {
    chosen.places.push_back(std::ranges::lower_bound(all, one) - all.begin());
  }
}

}  // namespace

Selection::Selection() : serial_(next_serial()) {}

Selection Selection::of_ids(std::vector<ParticleId> ids) {
  Selection made;
  made.ids_ = std::move(ids);
  return made;
}

Selection Selection::of_types(std::vector<int> types) {
  Selection made;
  made.types_ = std::move(types);
  return made;
}

std::shared_ptr<Chosen const> Selector::resolve(Selection const& selection, bool needs_order,
                                                Particles const& particles,
                                                Communicator const& ranks) {
  constexpr std::size_t most_known = 64;
  Revision const revision = particles.revision(column::id.id) + particles.revision(column::type.id);
  std::pair const key{selection.serial_, needs_order};
  if (!ranks.any(known_at_ != revision)) {
    if (auto const found = known_.find(key); found != known_.end()) return found->second;
  }
  if (ranks.any(known_at_ != revision || known_.size() == most_known)) known_.clear();
  known_at_ = revision;

  auto chosen = std::make_shared<Chosen>();
  chosen->serial = next_serial();
  if (selection.ids_) {
    choose_ids(*chosen, *selection.ids_, particles, ranks);
  } else {
    choose_types(*chosen, TypeSet(selection.types_), needs_order, particles, ranks);
  }
  return known_[key] = std::move(chosen);
}

}  // namespace doppio
