#pragma once

#include "base/fault.hpp"
#include "parallel/communicator.hpp"
#include "state/callback.hpp"
#include "state/state.hpp"

#include <utility>
#include <vector>

namespace doppio {

/// One without arrays.
inline CallbackFrame frame_at(Box const& box, Clock const& clock, bool wants_energy) {
  return {box.edges, clock.time, clock.step, wants_energy};
}

/// On the root. Returns whether it has succeeded, and reports it if not.
bool call(Callback const& callback, CallbackFrame& frame, FaultLog& faults);

/// Brings the positions of all ranks to a callback in host memory, and its forces back.
class RootCallbacks {
 public:
  explicit RootCallbacks(Communicator ranks) : ranks_(std::move(ranks)) {}

  struct Point {
    ParticleId id;
    Vec3d position;  ///< unfolded
  };
  struct Result {
    std::vector<Vec3d> forces;  ///< on this rank's points, unless the frame wants the energy
    double energy = 0;          ///< zero except on the root
  };
  /// Collective.
  Result operator()(Callback const& callback, CallbackFrame frame, std::vector<Point> own,
                    FaultLog& faults);

 private:
  void find_rows(std::vector<Point> const& points);

  Communicator ranks_;
  // The order of the points changes only with the lists.
  std::vector<ParticleId> ids_;
  std::vector<Index> points_by_id_;
};

}  // namespace doppio
