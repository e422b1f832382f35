#pragma once

#include "parallel/messages.hpp"
#include "sparse/matrix.hpp"
#include "state/particles.hpp"

#include <vector>

namespace doppio {

/// Numbers the particles of all ranks by ascending id, as the rows of a matrix on the root.
class IdOrder {
 public:
  /// Collective.
  IdOrder(Particles const& particles, Communicator const& ranks);

  // On the other ranks there are no rows.
  std::int64_t size() const { return std::ssize(ids_); }
  ParticleId id_of(std::int32_t row) const { return ids_[row]; }
  std::int32_t row_of(ParticleId id) const;

  /// Collective. Brings the root the blocks of all ranks, with rows in place of their ids.
  template <class Block>
  std::vector<Block> gather(std::vector<Block> own, Communicator const& ranks) const {
    std::vector<Block> all = on_root(std::move(own), ranks);
    for (Block& block : all) {
      block.row = row_of(block.row);
      block.column = row_of(block.column);
    }
    return all;
  }

 private:
  std::vector<ParticleId> ids_;
};

/// Collective. The N x N matrix on the root, in the order of the ids. Each rank gives any entries,
/// with ids for row and column, and those in one place add up.
sparse::Matrix matrix_by_ids(std::vector<sparse::Entry> entries, Particles const& particles,
                             Communicator const& ranks);

}  // namespace doppio
