#include "analysis/id_order.hpp"

#include <algorithm>

namespace doppio {

IdOrder::IdOrder(Particles const& particles, Communicator const& ranks) {
  auto const id = particles.read(column::id);
  std::vector<ParticleId> own(particles.size());
  for (Index i = 0; i < std::ssize(own); ++i) own[i] = id(i);
  ids_ = on_root(std::move(own), ranks);
  std::ranges::sort(ids_);
}

std::int32_t IdOrder::row_of(ParticleId id) const {
  if (id < size() && ids_[id] == id) return id;  // no gaps, as is usual
  return static_cast<std::int32_t>(std::ranges::lower_bound(ids_, id) - ids_.begin());
}

sparse::Matrix matrix_by_ids(std::vector<sparse::Entry> entries, Particles const& particles,
                             Communicator const& ranks) {
  IdOrder const order(particles, ranks);
  entries = order.gather(std::move(entries), ranks);
  sparse::Matrix matrix;
  ranks.fail_together([&] { matrix = sparse::Matrix::of<1>(order.size(), entries); });
  return matrix;
}

}  // namespace doppio
