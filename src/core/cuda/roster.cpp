#include "cuda/roster.hpp"

#include <numeric>
#include <utility>

namespace doppio::cuda {

Roster::Roster(Particles const& own, Communicator ranks)
    : own_(own), ranks_(std::move(ranks)), first_homes_(ranks_.size() + 1) {}

void Roster::update() {
  if (!is_shared()) {
    first_homes_.back() = static_cast<Index>(own_.size());
  } else if (ranks_.any(gathered_at_ != static_revision())) {
    gathered_at_.reset();
    gather();
    gathered_at_ = static_revision();
  }
}

Revision Roster::static_revision() const {
  Revision sum = 0;
  for (ColumnId column = 0; column < column_table.size(); ++column) {
    if (!is_dynamic(column)) sum += own_.revision(column);
  }
  return sum;
}

void Roster::gather() {
  Bytes packed;
  ranks_.fail_together([&] {
    own_.fetch_all();  // while the device still has them under their old homes
    std::vector<Index> all(own_.size());
    std::iota(all.begin(), all.end(), 0);
    packed = own_.pack(all, Particles::Cargo::everything);
  });
  auto const parts = ranks_.all_gather(packed);
  ranks_.fail_together([&] {
    gathered_.clear();
    for (int rank = 0; rank < ranks_.size(); ++rank) {
      gathered_.unpack(parts[rank]);
      first_homes_[rank + 1] = static_cast<Index>(gathered_.size());
    }
  });
}

}  // namespace doppio::cuda
