#include "state/id_set.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>

namespace doppio {

IdSet::Runs::const_iterator IdSet::run_of(ParticleId id) const {
  auto const after = runs_.upper_bound(id);
  if (after == runs_.begin() || std::prev(after)->second < id) return runs_.end();
  return std::prev(after);
}

std::vector<ParticleId> IdSet::ascending() const {
  std::vector<ParticleId> ids(size_);
  auto next = ids.begin();
  for (auto const& [first, last] : runs_) {
    auto const end = next + (last - first + 1);
    std::iota(next, end, first);
    next = end;
  }
  return ids;
}

std::optional<ParticleId> IdSet::first_missing(std::span<ParticleId const> ids) const {
  if (ids.empty()) return std::nullopt;
  // Mostly one run has them all, which a loop without a branch can tell.
  ParticleId lowest = ids.front();
  ParticleId highest = lowest;
  for (ParticleId const id : ids) {
    lowest = std::min(lowest, id);
    highest = std::max(highest, id);
  }
  auto run = run_of(lowest);
  if (run != runs_.end() && highest <= run->second) return std::nullopt;
  for (ParticleId const id : ids) {
    if (run != runs_.end() && run->first <= id && id <= run->second) continue;
    run = run_of(id);
    if (run == runs_.end()) return id;
  }
  return std::nullopt;
}

bool IdSet::insert(ParticleId id) {
  auto const after = runs_.upper_bound(id);
  auto run = after == runs_.begin() ? runs_.end() : std::prev(after);
  if (run != runs_.end() && run->second >= id) return false;
  if (run != runs_.end() && run->second == id - 1) {
    run->second = id;
  } else {
    run = runs_.emplace_hint(after, id, id);
  }
  if (after != runs_.end() && after->first - 1 == id) {
    run->second = after->second;
    runs_.erase(after);
  }
  ++size_;
  return true;
}

std::size_t IdSet::extend(std::span<ParticleId const> ids) {
  if (ids.empty() || ids.front() <= highest()) return 0;
  std::size_t count = 1;
  while (count < ids.size() && ids[count] - 1 == ids[count - 1]) ++count;
  insert(ids.front());
  runs_.rbegin()->second = ids[count - 1];
  size_ += count - 1;
  return count;
}

bool IdSet::erase(ParticleId id) {
  auto const run = run_of(id);
  if (run == runs_.end()) return false;
  auto const [first, last] = *run;
  runs_.erase(run);
  if (first < id) runs_.emplace(first, id - 1);
  if (id < last) runs_.emplace(id + 1, last);
  --size_;
  return true;
}

}  // namespace doppio
