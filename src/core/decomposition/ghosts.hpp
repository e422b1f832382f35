#pragma once

#include "base/aligned_array.hpp"
#include "base/vector.hpp"
#include "parallel/communicator.hpp"
#include "state/particles.hpp"

#include <cstddef>
#include <map>
#include <span>
#include <vector>

namespace doppio {

/// Which of its particles a rank shows to which ranks, itself included, and under which shifts.
struct GhostRoutes {
  struct Batch {
    std::vector<Index> particles;
    Vec3d shift;
  };
  std::map<int, std::vector<Batch>> to;
  /// The ranks that have this one in their `to`, in ascending order.
  std::vector<int> from;
};

/// Copies of particles that belong elsewhere, with the halo columns and a force. One message a peer
/// keeps them in step with their originals. All but the accessors is collective.
class Ghosts {
 public:
  /// Replaces the ghosts. The order of `owned` must then stay as it is until the next call.
  void connect(Particles const& owned, GhostRoutes routes, Communicator const& ranks);

  void update_positions(Particles const& owned, Communicator const& ranks);
  /// Adds the forces on the ghosts to their originals.
  void return_forces(Particles& owned, Communicator const& ranks);

  Particles const& particles() const { return ghosts_; }
  ColumnView<double> forces() { return ghosts_.write(column::force); }

 private:
  /// Three components of `count` particles, as they travel.
  struct Message {
    int rank;
    std::size_t count;
    AlignedArray<double> values;

    Message(int rank, std::size_t count) : rank(rank), count(count), values(3 * count) {}
    ColumnView<double> view() { return {values.data(), count}; }
  };
  struct Export {
    Message message;
    std::vector<GhostRoutes::Batch> batches;
  };
  struct Import {
    Message message;
    std::size_t first;  ///< ghost
  };

  template <class Senders, class Receivers>
  static void transfer(Senders& senders, Receivers& receivers, Communicator const& ranks);

  Particles ghosts_;
  std::vector<Export> exports_;
  std::vector<Import> imports_;
  /// Periodic images of this rank's own particles need no message.
  std::vector<GhostRoutes::Batch> own_batches_;
  std::size_t first_own_ = 0;
};

}  // namespace doppio
