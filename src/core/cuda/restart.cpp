// The part of CudaEngine that lets another process take up its lists.

#include "cuda/cuda_engine.hpp"

#include <utility>

namespace doppio::cuda {

std::optional<ListOrigin> CudaEngine::list_origin() {
  if (ranks_.any(lists_valid_at_ != list_revision())) return std::nullopt;
  // On several ranks any upload of a dynamic column sends the particles home.
  if (domain_ && ranks_.any(roster_.is_stale() || particles_.awaits_dynamic_upload()))
    return std::nullopt;

  std::vector<Roster::Value> owned;
  ranks_.fail_together([&] {
    auto const homes = gpu::fetched(device_.sorted.home, device_.size, launcher_.stream);
    std::size_t const stride = device_.lists.origin.stride;
    auto const values = gpu::fetched(device_.lists.origin.data, 3 * stride, launcher_.stream);
    ColumnView<double const> const origins{values.data(), stride};
    auto const roles = gpu::fetched(device_.domain.role, device_.size, launcher_.stream);
    for (std::size_t i = 0; i < homes.size(); ++i) {
      if (roles.empty() || roles[i] != Role::ghost) owned.push_back({homes[i], origins.vector(i)});
    }
  });

  ListOrigin origin{.box = *state_.box,
                    .positions = roster_.collect(owned),
                    .age = now_ - control_.built_at,
                    .skin = skin_,
                    .on_device = true,
                    .is_outgrown = ranks_.any(has_late_moves_ && control_.stale_at == now_)};
  origin.box.edges = laid_out_edges_;
  origin.box.shear.offset = control_.offset_at_build;
  return origin;
}

void CudaEngine::resume(ListOrigin const& origin) {
  Particles& particles = state_.particles;
  std::vector<Vec3d> present;
  particles.copy(column::position, present);
  Box const box = std::exchange(state_.box.evolve(), origin.box);
  particles.assign(column::position, origin.positions);
  try {
    follow_state();
  } catch (...) {
    state_.box.evolve() = box;
    particles.assign(column::position, present);
    throw;
  }
  state_.box.evolve() = box;

  device_.set_box(box);
  device_.charges = coulomb_.view();
  if (box.edges != origin.box.edges) device_.layout.lattice.follow(box);
  std::vector<Vec3d> const by_home = roster_.spread(present);
  ranks_.fail_together([&] {
    std::vector<double> component(by_home.size());
    for (int axis = 0; axis < 3; ++axis) {
      std::ranges::transform(by_home, component.begin(), [&](Vec3d place) { return place[axis]; });
      launcher_.stream.copy(device_.columns.position.component(axis), component.data(),
                            component.size() * sizeof(double));
      launcher_.stream.wait();
    }
    launch_reposition(launcher_, device_, control_.side(now_));
  });
  particles_.mark_written(column::position.id);
  lists_valid_at_ = list_revision();

  has_late_moves_ = origin.is_outgrown;
  control_.stale_at = origin.is_outgrown ? now_ : never;
  control_.built_at = now_ - origin.age;
  queue_.write_control(control_);
}

}  // namespace doppio::cuda
