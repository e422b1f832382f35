#include "state/directory.hpp"

#include "base/error.hpp"
#include "state/particles.hpp"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>

namespace doppio {
namespace {

void check_id(ParticleId id) {
  if (id < 0 || id > limits::highest_id) {
    fail(ErrorKind::invalid_value, "a particle id must be between 0 and ", limits::highest_id,
         ", got ", id);
  }
}

void check_exclusion_count(ParticleId id, std::size_t count) {
  if (count > limits::exclusions_per_particle) {
    fail(ErrorKind::invalid_value, "particle ", id, " would exceed the limit of ",
         limits::exclusions_per_particle, " exclusions");
  }
}

}  // namespace

Directory::Links const& Directory::links(ParticleId id) const {
  static Links const none;
  auto const found = links_.find(id);
  return found == links_.end() ? none : found->second;
}

Directory::Links& Directory::edit(ParticleId id) {
  if (journal_) {
    auto const [earlier, is_first_edit] = journal_->earlier_links.try_emplace(id);
    if (is_first_edit && links_.contains(id)) earlier->second = links_[id];
  }
  Links& links = links_[id];
  if (!std::exchange(links.changed, true)) changed_.push_back(id);
  return links;
}

void Directory::require(std::span<ParticleId const> ids) const {
  if (auto const missing = ids_.first_missing(ids)) {
    check_id(*missing);
    fail(ErrorKind::invalid_state, "particle ", *missing, " does not exist");
  }
}

void Directory::add(std::span<ParticleId const> ids) {
  std::ranges::for_each(ids, check_id);
  for (std::size_t k = ids_.extend(ids); k < ids.size(); ++k) {
    if (ids_.insert(ids[k])) continue;
    for (ParticleId const added : ids.first(k)) ids_.erase(added);
    fail(ErrorKind::invalid_value, "particle ", ids[k], " already exists");
  }
  if (journal_) journal_->added.insert(journal_->added.end(), ids.begin(), ids.end());
  if (links_.empty()) return;
  for (ParticleId const id : ids) {
    if (links_.contains(id)) edit(id);  // a bond has been waiting for it
  }
}

void Directory::remove(std::span<ParticleId const> ids) {
  require(ids);
  for (ParticleId const id : ids) {
    Links const gone = links(id);
    for (Bond const& bond : gone.bonds) unlink(bond);
    for (ParticleId const other : gone.exclusions) include(id, other);
    ids_.erase(id);
  }
}

std::vector<Bond> Directory::bonds_held_by(ParticleId holder) const {
  require({&holder, 1});
  std::vector<Bond> held;
  std::ranges::copy_if(links(holder).bonds, std::back_inserter(held),
                       [&](Bond const& bond) { return bond.holder == holder; });
  return held;
}

std::vector<Bond> Directory::all_bonds() const {
  std::vector<Bond> all;
  if (links_.empty()) return all;
  for (ParticleId const id : ids_.ascending()) {
    std::ranges::copy_if(links(id).bonds, std::back_inserter(all),
                         [&](Bond const& bond) { return bond.holder == id; });
  }
  return all;
}

void Directory::check_bond(Bond const& bond) const {
  require({&bond.holder, 1});
  check_id(bond.partners[0]);
  bond.for_each_member([&](ParticleId member) {
    check_id(member);
    if (std::ranges::count(bond.partners, member) != (member == bond.holder ? 0 : 1)) {
      fail(ErrorKind::invalid_value, "a bond cannot join particle ", member, " to itself");
    }
    if (links(member).bonds.size() >= limits::bonds_per_particle) {
      fail(ErrorKind::invalid_value, "particle ", member, " would exceed the limit of ",
           limits::bonds_per_particle, " bonds");
    }
  });
  if (std::ranges::count(links(bond.holder).bonds, bond) > 0) {
    fail(ErrorKind::invalid_state, "particle ", bond.holder, " already holds bond ", bond.id,
         " to particle ", bond.partners[0]);
  }
}

void Directory::link(Bond const& bond) {
  bond.for_each_member([&](ParticleId member) { edit(member).bonds.push_back(bond); });
}

void Directory::unlink(Bond const& bond) {
  bond.for_each_member([&](ParticleId member) { std::erase(edit(member).bonds, bond); });
}

void Directory::add_bonds(std::span<Bond const> bonds) {
  std::size_t const changed_before = changed_.size();
  std::size_t added = 0;
  try {
    for (; added < bonds.size(); ++added) {
      check_bond(bonds[added]);
      link(bonds[added]);
    }
  } catch (...) {
    for (Bond const& bond : bonds.first(added)) unlink(bond);
    // Delivering the same links again would still make the forces and the lists stale.
    for (ParticleId const id : std::span(changed_).subspan(changed_before)) {
      Links& links = links_[id];
      links.changed = false;
      if (links.bonds.empty() && links.exclusions.empty()) links_.erase(id);
    }
    changed_.resize(changed_before);
    throw;
  }
}

void Directory::remove_bond(Bond const& bond) {
  if (std::ranges::count(bonds_held_by(bond.holder), bond) == 0) {
    fail(ErrorKind::invalid_state, "particle ", bond.holder, " holds no bond ", bond.id,
         " to particle ", bond.partners[0]);
  }
  unlink(bond);
}

void Directory::replace_bonds_held_by(ParticleId holder, std::span<Bond const> bonds) {
  auto const earlier = bonds_held_by(holder);
  for (Bond const& bond : earlier) unlink(bond);
  try {
    add_bonds(bonds);
  } catch (...) {
    for (Bond const& bond : earlier) link(bond);
    throw;
  }
}

std::span<ParticleId const> Directory::exclusions(ParticleId id) const {
  require({&id, 1});
  return links(id).exclusions;
}

bool Directory::excludes(ParticleId a, ParticleId b) const {
  return std::ranges::binary_search(exclusions(a), b);
}

void Directory::check_exclusion(ParticleId a, ParticleId b) const {
  if (a == b) fail(ErrorKind::invalid_state, "particle ", a, " cannot exclude itself");
  if (!excludes(b, a)) check_exclusion_count(b, exclusions(b).size() + 1);
}

void Directory::exclude(ParticleId a, ParticleId b) {
  for (auto const& [self, other] : {std::pair(a, b), std::pair(b, a)}) {
    auto& excluded = edit(self).exclusions;
    auto const place = std::ranges::lower_bound(excluded, other);
    if (place == excluded.end() || *place != other) excluded.insert(place, other);
  }
}

void Directory::include(ParticleId a, ParticleId b) {
  std::erase(edit(a).exclusions, b);
  std::erase(edit(b).exclusions, a);
}

void Directory::add_exclusion(ParticleId a, ParticleId b) {
  check_exclusion(a, b);
  check_exclusion(b, a);
  if (excludes(a, b)) {
    fail(ErrorKind::invalid_state, "particle ", a, " already excludes particle ", b);
  }
  exclude(a, b);
}

void Directory::remove_exclusion(ParticleId a, ParticleId b) {
  if (!excludes(a, b)) {
    fail(ErrorKind::invalid_state, "particle ", a, " does not exclude particle ", b);
  }
  include(a, b);
}

void Directory::replace_exclusions(ParticleId id, std::span<ParticleId const> excluded) {
  require({&id, 1});
  check_exclusion_count(id, excluded.size());
  for (ParticleId const other : excluded) check_exclusion(id, other);
  for (ParticleId const other : std::vector(links(id).exclusions)) include(id, other);
  for (ParticleId const other : excluded) exclude(id, other);
}

std::unordered_set<ParticleId> Directory::bonded_within(ParticleId start, int distance) const {
  std::unordered_set<ParticleId> reached{start};
  std::vector<ParticleId> front{start};
  for (int hop = 0; hop < distance && !front.empty(); ++hop) {
    for (ParticleId const id : std::exchange(front, {})) {
      for (Bond const& bond : links(id).bonds) {
        ParticleId const other = bond.other_end(id);
        if (bond.partner_count() == 1 && ids_.contains(other) && reached.insert(other).second) {
          front.push_back(other);
        }
      }
    }
    check_exclusion_count(start, reached.size() - 1);
  }
  reached.erase(start);
  return reached;
}

void Directory::exclude_bonded_neighbors(int distance) {
  if (distance < 0) fail(ErrorKind::invalid_value, "'distance' must be >= 0, got ", distance);
  std::vector<std::pair<ParticleId, ParticleId>> pairs;
  for (auto const& [id, own] : links_) {
    if (!ids_.contains(id)) continue;
    auto excluded = bonded_within(id, distance);
    for (ParticleId const other : excluded) {
      if (id < other) pairs.emplace_back(id, other);
    }
    excluded.insert(own.exclusions.begin(), own.exclusions.end());
    check_exclusion_count(id, excluded.size());
  }
  std::ranges::sort(pairs);
  for (auto const& [a, b] : pairs) exclude(a, b);
}

void Directory::rehearse(std::function<void()> const& edits) {
  journal_ = Journal{.changed_count = changed_.size()};
  try {
    edits();
  } catch (...) {
    end_rehearsal();
    throw;
  }
  end_rehearsal();
}

void Directory::end_rehearsal() {
  Journal journal = std::exchange(journal_, std::nullopt).value_or(Journal());
  for (ParticleId const id : journal.added) ids_.erase(id);
  for (auto& [id, earlier] : journal.earlier_links) {
    if (earlier) {
      links_[id] = std::move(*earlier);
    } else {
      links_.erase(id);
    }
  }
  changed_.resize(journal.changed_count);
}

void Directory::adopt(ParticleId id, std::span<Bond const> bonds,
                      std::span<ParticleId const> exclusions) {
  if (bonds.empty() && exclusions.empty()) return;
  for (Bond const& bond : bonds) {
    int own_places = 0;
    bond.for_each_member([&](ParticleId member) {
      check_id(member);
      own_places += member == id ? 1 : 0;
      if (bond.holder == id && !ids_.contains(member)) links_[member].bonds.push_back(bond);
    });
    if (own_places != 1 || bond.partner_count() == 0) {
      fail(ErrorKind::invalid_value, "particle ", id, " has a bond that it is no member of");
    }
  }
  require(exclusions);
  links_[id] = {{bonds.begin(), bonds.end()}, {exclusions.begin(), exclusions.end()}};
}

Bytes Directory::take_changes() {
  // Every rank receives every change, so a large set-up travels in portions.
  constexpr std::size_t portion_bytes = 1U << 20U;
  Bytes changes;
  while (!changed_.empty() && changes.size() < portion_bytes) {
    auto const entry = links_.find(changed_.back());
    changed_.pop_back();
    auto& [id, links] = *entry;
    append(changes, id);
    append_list(changes, std::span(links.bonds));
    append_list(changes, std::span(links.exclusions));
    links.changed = false;
    if (links.bonds.empty() && links.exclusions.empty()) links_.erase(entry);
  }
  return changes;
}

void Directory::apply_changes(Bytes const& changes, Particles& particles) {
  for (ByteReader reader(changes); !reader.done();) {
    Index const i = particles.find(reader.read<ParticleId>());
    auto const bonds = reader.read_list<Bond>();
    auto const exclusions = reader.read_list<ParticleId>();
    // The particle may come here later, so every rank must plan its steps with these columns.
    if (!bonds.empty()) particles.write(column::bond_row);
    if (!exclusions.empty()) particles.write(column::exclusion_row);
    if (i == not_found) continue;
    particles.set_bonds(i, bonds);
    particles.set_exclusions(i, exclusions);
  }
}

}  // namespace doppio
