#pragma once

#include "mesh/assignment.hpp"
#include "mesh/transforms.hpp"
#include "parallel/communicator.hpp"

#include <vector>

namespace doppio {

/// Carries values between each rank's Brick and the planes of the Transforms. All is collective.
class BrickExchange {
 public:
  explicit BrickExchange(Communicator ranks) : ranks_(std::move(ranks)) {}

  /// Precedes the others whenever a brick may have changed.
  void connect(Brick const& own, Transforms const& mesh);
  /// Sets the mesh to the sum of all bricks and of their periodic images.
  void collect(double const* brick, Transforms const& mesh);
  /// Fills the brick from the mesh.
  void distribute(Transforms const& mesh, double* brick);

 private:
  struct Peer {
    Brick brick;
    int first_plane = 0, planes = 0;
    std::vector<double> of_own_brick, of_own_planes;  ///< as they travel
  };

  /// Calls `visit(x, plane)` for the planes of a brick that `owner` has, both counted from 0.
  template <class Visit>
  void for_each_plane(Brick const& brick, Peer const& owner, Visit visit) const;
  void transfer(std::vector<double> Peer::* sent, std::vector<double> Peer::* received);

  Communicator ranks_;
  std::vector<Peer> peers_;
  int size_x_ = 0;
};

}  // namespace doppio
