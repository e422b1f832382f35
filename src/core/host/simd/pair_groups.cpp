#include "host/simd/pair_groups.hpp"

#include <algorithm>
#include <utility>

namespace doppio::host {

void PairGroups::load_classes(ClusterLayout const& layout, PairMatrix const& matrix) {
  class_count_ = matrix.classes();
  classes_ = layout.classes();
  by_molecule_ = false;
  counts_.resize(2 * static_cast<std::size_t>(class_count_) * class_count_);
}

void PairGroups::load(ClusterLayout const& layout, Particles const& owned, Particles const& halo,
                      PairMatrix const& matrix, bool by_molecule) {
  load_classes(layout, matrix);
  by_molecule_ = by_molecule && (owned.has(column::molecule.id) || halo.has(column::molecule.id));
  positions_.resize(static_cast<std::size_t>(layout.clusters()) * cluster_size);
  if (by_molecule_) molecules_.resize(positions_.size());
  Index const* slot = layout.slots().data();
  for (Particles const* part : {&owned, &halo}) {
    auto const position = part->read(column::position);
    auto const molecule = part->read(column::molecule);
    for (std::size_t i = 0; i < part->size(); ++i, ++slot) {
      positions_[*slot] = {position(i, 0), position(i, 1), position(i, 2)};
      if (by_molecule_) molecules_[*slot] = molecule.value_or(i, 0);
    }
  }
  for (int number = 0; number < property_count; ++number) {
    if ((matrix.properties() >> static_cast<unsigned>(number) & 1U) != 0)
      load_property(number, layout, owned, halo);
  }
}

void PairGroups::load_property(int number, ClusterLayout const& layout, Particles const& owned,
                               Particles const& halo) {
  std::vector<double>& values = properties_.at(number);
  values.resize(positions_.size());
  Index const* slot = layout.slots().data();
  for (Particles const* part : {&owned, &halo}) {
    auto const stored = part->read(column::property(number));
    for (std::size_t i = 0; i < part->size(); ++i) values[*slot++] = stored.value_or(i, unset);
  }
}

void PairGroups::set_keys(IndexPairs const pairs) {
  keys_.resize(pairs.size());
  std::uint32_t* const keys = keys_.data();
  std::uint32_t const class_count = class_count_;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    std::uint32_t const a = classes_[pairs.first[k]];
    std::uint32_t const b = classes_[pairs.second[k]];
    keys[k] = 2 * (std::min(a, b) * (class_count - 1) + a + b);
  }
  for (std::size_t k = 0; by_molecule_ && k < pairs.size(); ++k) {
    keys[k] += molecules_[pairs.first[k]] != molecules_[pairs.second[k]] ? 1 : 0;
  }
}

template <class Move>
std::span<PairGroups::Group const> PairGroups::sort_by_keys(IndexPairs const pairs, Move move) {
  set_keys(pairs);
  Index* const counts = counts_.data();
  keys_in_use_.clear();
  for (std::uint32_t const key : keys_) {
    if (counts[key]++ == 0) keys_in_use_.push_back(key);
  }

  first_.resize(pairs.size());
  second_.resize(pairs.size());
  IndexPairs const sorted{first_, second_};
  groups_.clear();
  Index begin = 0;
  for (std::uint32_t const key : keys_in_use_) {
    Index const count = std::exchange(counts[key], begin);
    auto const both = static_cast<int>(key / 2);
    groups_.push_back(
        {both / class_count_, both % class_count_, key % 2 == 0, sorted.part(begin, count)});
    begin += count;
  }
  std::uint32_t const* const keys = keys_.data();
  for (std::size_t k = 0; k < pairs.size(); ++k) move(k, counts[keys[k]]++);
  for (std::uint32_t const key : keys_in_use_) counts[key] = 0;
  return groups_;
}

std::span<PairGroups::Group const> PairGroups::sort(IndexPairs const pairs) {
  if (class_count_ == 1 && !by_molecule_) return groups_ = {{0, 0, true, pairs}};
  return sort_by_keys(pairs, [&](std::size_t from, Index to) {
    first_[to] = pairs.first[from];
    second_[to] = pairs.second[from];
  });
}

std::span<PairGroups::Group const> PairGroups::sort_places(IndexPairs const pairs,
                                                           Index const* places) {
  return sort_by_keys(pairs, [&](std::size_t from, Index to) { first_[to] = places[from]; });
}

}  // namespace doppio::host
