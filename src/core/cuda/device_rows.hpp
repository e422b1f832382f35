#pragma once

#include "cuda/kernels/rows.hpp"
#include "cuda/particle_mirror.hpp"
#include "cuda/roster.hpp"
#include "engine/resident_columns.hpp"
#include "gpu/buffer.hpp"
#include "state/state.hpp"

#include <memory>
#include <optional>
#include <vector>

namespace doppio::cuda {

/// Whole columns of the ParticleMirror as rows in device memory.
class DeviceRows final : public ResidentColumns {
 public:
  DeviceRows(State& state, Roster const& roster, ParticleMirror& particles,
             Launcher const& launcher, int device)
      : state_(state),
        roster_(roster),
        particles_(particles),
        launcher_(launcher),
        device_(device) {}

  /// The order of rows. Only one rank can have them by id.
  enum class Order : std::uint8_t { by_id, by_home };

  SharedRows read(Property const& property) override { return read(property, Order::by_id); }
  Difference compare(Property const& property, SharedRows const& rows) override;
  void write(Property const& property, SharedRows const& rows) override;
  SharedRows on_host(SharedRows const& rows) override;

  SharedRows read(Property const& property, Order order);
  /// Zero for each particle.
  SharedRows new_forces();
  void add_forces(SharedRows const& forces, Order order);

 private:
  Lens lens_of(Property const& property, Order order);
  Index const* homes_by_id();
  SharedRows allocate(int width, bool is_real);

  State& state_;
  Roster const& roster_;
  ParticleMirror& particles_;
  Launcher const& launcher_;
  int device_;

  gpu::Buffer<Index> homes_;
  std::optional<Revision> homes_at_;
  gpu::Buffer<int> carriers_, difference_;
  /// Allocating stalls the device, so those that the script has let go of are used again.
  std::vector<std::shared_ptr<gpu::Buffer<std::byte>>> pool_;
};

}  // namespace doppio::cuda
