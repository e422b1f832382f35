#include "engine/root_callbacks.hpp"

#include "parallel/messages.hpp"

#include <algorithm>
#include <numeric>

namespace doppio {

bool call(Callback const& callback, CallbackFrame& frame, FaultLog& faults) {
  if (callback.function(callback.key, frame)) return true;
  faults.report({.kind = FaultKind::failed_callback});
  frame.energy = 0;
  return false;
}

void RootCallbacks::find_rows(std::vector<Point> const& points) {
  if (std::ranges::equal(ids_, points, {}, {}, &Point::id)) return;
  ids_.resize(points.size());
  std::ranges::transform(points, ids_.begin(), &Point::id);
  points_by_id_.resize(points.size());
  std::iota(points_by_id_.begin(), points_by_id_.end(), 0);
  std::ranges::sort(points_by_id_, {}, [&](Index k) { return ids_[k]; });
}

RootCallbacks::Result RootCallbacks::operator()(Callback const& callback, CallbackFrame frame,
                                                std::vector<Point> own, FaultLog& faults) {
  std::vector<std::size_t> const counts = on_root(std::vector{own.size()}, ranks_);
  std::vector<Point> const points = on_root(std::move(own), ranks_);
  std::vector<Vec3d> forces(points.size());
  if (ranks_.is_root()) {
    find_rows(points);
    frame.positions = SharedRows::on_host(points.size(), 3, true);
    frame.forces = SharedRows::on_host(points.size(), 3, true);
    double* coordinate = frame.positions.values<double>().data();
    for (Index const k : points_by_id_) {
      for (int axis = 0; axis < 3; ++axis) *coordinate++ = points[k].position[axis];
    }
    if (call(callback, frame, faults)) {
      double const* row = frame.forces.values<double>().data();
      for (Index const k : points_by_id_) {
        forces[k] = {row[0], row[1], row[2]};
        row += 3;
      }
    }
  }
  if (frame.wants_energy) return {.energy = frame.energy};
  return {.forces = from_root(std::move(forces), counts, ranks_)};
}

}  // namespace doppio
