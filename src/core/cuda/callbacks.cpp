// The part of CudaEngine that calls the script's functions.

#include "cuda/cuda_engine.hpp"

#include <utility>
#include <vector>

namespace doppio::cuda {
namespace {

using Order = DeviceRows::Order;

}  // namespace

double CudaEngine::call_back(Step step, Clock const& clock, bool wants_energy) {
  if (state_.callbacks->empty()) return 0;
  particles_.set_side(control_.side(step));
  if (domain_) launch_unsort(launcher_, device_, control_.side(step));
  double energy = 0;
  for (Callback const& callback : *state_.callbacks) {
    CallbackFrame frame = frame_at(*state_.box, clock, wants_energy);
    if (domain_ || callback.needs_host) {
      energy += call_back_on_host(callback, frame);
      continue;
    }
    frame.positions = rows_.positions(Order::by_id);
    frame.forces = rows_.new_forces();
    if (call(callback, frame, host_faults_) && !wants_energy)
      rows_.add_forces(frame.forces, Order::by_id);
    energy += std::exchange(frame, {}).energy;
    rows_.forget_what_is_kept();
  }
  return energy;
}

double CudaEngine::call_back_on_host(Callback const& callback, CallbackFrame const& frame) {
  std::vector<Index> homes;
  std::vector<RootCallbacks::Point> points;
  ranks_.fail_together([&] {
    SharedRows const rows = rows_.on_host(rows_.positions(Order::by_home));
    auto const members = gpu::fetched(device_.sorted.home, device_.size, launcher_.stream);
    auto const roles = gpu::fetched(device_.domain.role, device_.size, launcher_.stream);
    auto const id = roster_.known().read(column::id);
    for (std::size_t i = 0; i < members.size(); ++i) {
      if (domain_ && roles[i] == Role::ghost) continue;
      Index const home = homes.emplace_back(members[i]);
      auto const place = rows.values<double>().subspan(std::size_t{3} * home, 3);
      points.push_back({id(home), {place[0], place[1], place[2]}});
    }
  });
  auto const result = callbacks_(callback, frame, std::move(points), host_faults_);
  if (frame.wants_energy) return result.energy;

  ranks_.fail_together([&] {
    SharedRows const forces = rows_.new_forces();
    std::vector<Vec3d> by_home(forces.count);
    for (std::size_t k = 0; k < homes.size(); ++k) by_home[homes[k]] = result.forces[k];
    launcher_.stream.copy(forces.memory.get(), by_home.data(), forces.size_bytes());
    rows_.add_forces(forces, Order::by_home);
  });
  return 0;
}

}  // namespace doppio::cuda
