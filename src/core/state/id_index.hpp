#pragma once

#include "base/limits.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace doppio {

/// Finds the place of an id in a list of distinct ids. Memory follows the list, not the highest id.
///
/// It is rebuilt after every sort, so its speed shows in a step. Unlike a general hash table it
/// leaves ids below its size unscrambled, and then works as a plain array.
class IdIndex {
 public:
  void assign(std::span<ParticleId const> ids);
  void push_back(ParticleId id);
  /// Moves the last id into this place.
  void swap_remove(Index index);

  Index find(ParticleId id) const {
    Index index = heads_[bucket(id)];
    while (index != not_found && nodes_[index].id != id) index = nodes_[index].next;
    return index;
  }

 private:
  struct Node {
    ParticleId id;
    Index next;
  };

  std::uint32_t bucket(ParticleId id) const {
    auto const bits = static_cast<std::uint32_t>(id);
    std::uint32_t const golden_ratio = 0x9E3779B9;
    std::uint32_t const scrambled_excess = (bits >> size_bits_) * golden_ratio;
    return (bits + (scrambled_excess >> (32 - size_bits_))) & ((1U << size_bits_) - 1);
  }
  void link(Index index);
  void unlink(Index index);
  void rehash();

  std::vector<Node> nodes_;
  unsigned size_bits_ = 1;
  std::vector<Index> heads_ = {not_found, not_found};
};

}  // namespace doppio
