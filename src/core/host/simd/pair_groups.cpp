#include "host/simd/pair_groups.hpp"

#include <algorithm>
#include <utility>

namespace doppio::host {

void PairGroups::load(ClusterLayout const& layout, Particles const& owned, Particles const& halo,
                      PairMatrix const& matrix, bool by_molecule) {
  classes_ = matrix.classes();
  counts_.resize(2 * static_cast<std::size_t>(classes_) * classes_);
  sites_.resize(static_cast<std::size_t>(layout.clusters()) * cluster_size);
  is_one_group_ = classes_ == 1;
  Index const* slot = layout.slots().data();
  for (Particles const* part : {&owned, &halo}) {
    auto const position = part->read(column::position);
    auto const molecule =
        by_molecule ? part->read(column::molecule) : ColumnView<std::int32_t const>();
    if (molecule) is_one_group_ = false;
    for (std::size_t i = 0; i < part->size(); ++i, ++slot) {
      sites_[*slot] = {position.vector(i), layout.classes()[*slot], molecule.value_or(i, 0)};
    }
  }
}

std::uint32_t PairGroups::key_of(Index a, Index b) const {
  int const low = std::min(sites_[a].type_class, sites_[b].type_class);
  int const high = sites_[a].type_class + sites_[b].type_class - low;
  return 2 * (high * classes_ + low) + (sites_[a].molecule == sites_[b].molecule ? 1 : 0);
}

std::span<PairGroups::Group const> PairGroups::sort(SlotPairs const& pairs) {
  if (is_one_group_) return groups_ = {{0, 0, true, pairs}};

  keys_.resize(pairs.size());
  keys_in_use_.clear();
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    keys_[k] = key_of(pairs.first[k], pairs.second[k]);
    if (counts_[keys_[k]]++ == 0) keys_in_use_.push_back(keys_[k]);
  }

  first_.resize(pairs.size());
  second_.resize(pairs.size());
  SlotPairs const sorted{first_, second_};
  groups_.clear();
  Index begin = 0;
  for (std::uint32_t const key : keys_in_use_) {
    Index const count = std::exchange(counts_[key], begin);
    auto const classes = static_cast<int>(key / 2);
    groups_.push_back(
        {classes / classes_, classes % classes_, key % 2 == 1, sorted.part(begin, count)});
    begin += count;
  }
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    Index const place = counts_[keys_[k]]++;
    first_[place] = pairs.first[k];
    second_[place] = pairs.second[k];
  }
  for (std::uint32_t const key : keys_in_use_) counts_[key] = 0;
  return groups_;
}

}  // namespace doppio::host
