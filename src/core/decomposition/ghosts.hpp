#pragma once

#include "base/aligned_array.hpp"
#include "base/box.hpp"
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
    Vec3d turns;  ///< the image that the shift leads to
  };
  std::map<int, std::vector<Batch>> to;
  /// The ranks that have this one in their `to`, in ascending order.
  std::vector<int> from;

  /// Shows these particles to every rank, unshifted.
  static GhostRoutes to_all(std::vector<Index> const& particles, Communicator const& ranks);
};

/// Copies of particles that belong elsewhere, with the halo columns and a force. One message a peer
/// keeps them in step with their originals. All but the accessors is collective.
class Ghosts {
 public:
  /// Replaces the ghosts. The order of `owned` must then stay as it is until the next call.
  void connect(Particles const& owned, GhostRoutes routes, Communicator const& ranks);

  /// Has later updates shift the positions into the images of this box.
  void move_images(Box const& box);
  /// Copies a column from the originals, if they have it.
  template <class T>
  void update(Column<T> column, Particles const& owned, Communicator const& ranks);
  /// Adds the ghosts' values, such as forces, to those of their originals.
  void return_sums(Column<double> column, Particles& owned, Communicator const& ranks);

  Particles const& particles() const { return ghosts_; }
  Particles& particles() { return ghosts_; }
  ColumnView<double> forces() { return ghosts_.write(column::force); }

 private:
  /// Up to four components of `count` particles, as they travel.
  struct Message {
    int rank;
    std::size_t count;
    AlignedArray<double> values;

    Message(int rank, std::size_t count) : rank(rank), count(count), values(4 * count) {}
    std::span<double> first(int width) { return {values.data(), width * count}; }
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
  static void transfer(Senders& senders, Receivers& receivers, int width,
                       Communicator const& ranks);

  Particles ghosts_;
  std::vector<Export> exports_;
  std::vector<Import> imports_;
  /// Periodic images of this rank's own particles need no message.
  std::vector<GhostRoutes::Batch> own_batches_;
  std::size_t first_own_ = 0;
};

/// The positions of the owned particles, then those of the ghosts.
std::vector<Vec3d> joined_positions(Particles const& owned, Particles const& ghosts);

}  // namespace doppio
