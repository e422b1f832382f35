#include "state/id_index.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>

namespace doppio {

void IdIndex::assign(std::span<ParticleId const> ids) {
  nodes_.resize(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) nodes_[i].id = ids[i];
  rehash();
}

void IdIndex::push_back(ParticleId id) {
  nodes_.push_back({id, not_found});
  if (nodes_.size() > heads_.size()) {
    rehash();
  } else {
    link(static_cast<Index>(nodes_.size() - 1));
  }
}

void IdIndex::swap_remove(Index index) {
  auto const last = static_cast<Index>(nodes_.size() - 1);
  unlink(index);
  if (index != last) {
    unlink(last);
    nodes_[index].id = nodes_[last].id;
    link(index);
  }
  nodes_.pop_back();
}

void IdIndex::link(Index index) {
  Index& head = heads_[bucket(nodes_[index].id)];
  nodes_[index].next = head;
  head = index;
}

void IdIndex::unlink(Index index) {
  Index* link = &heads_[bucket(nodes_[index].id)];
  while (*link != index) link = &nodes_[*link].next;
  *link = nodes_[index].next;
}

void IdIndex::rehash() {
  // One of several ranks holds ids from all over their range. In a full table those would collide,
  // and the branches of `find` be mispredicted.
  std::size_t used_bits = 0;
  for (Node const& node : nodes_) used_bits |= static_cast<std::uint32_t>(node.id);
  std::size_t const count = nodes_.size() | 1U;
  size_bits_ = static_cast<unsigned>(std::bit_width(std::clamp(used_bits, count, 4 * count)));
  heads_.assign(std::size_t{1} << size_bits_, not_found);
  for (std::size_t i = 0; i < nodes_.size(); ++i) link(static_cast<Index>(i));
}

}  // namespace doppio
