#pragma once

#include "cuda/kernels/rows.hpp"
#include "cuda/particle_mirror.hpp"
#include "cuda/roster.hpp"
#include "engine/resident_columns.hpp"
#include "gpu/buffer.hpp"
#include "state/state.hpp"

#include <memory>
#include <optional>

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

  SharedRows read(Property const& property) override;
  Difference compare(Property const& property, SharedRows const& before,
                     SharedRows const& after) override;
  void write(Property const& property, SharedRows const& before, SharedRows const& after) override;
  SharedRows on_host(SharedRows const& rows) override;

  // For callbacks. Allocating stalls the device, so these two use their memory again.
  SharedRows positions(Order order);
  /// Zero for each particle.
  SharedRows new_forces();
  /// Leaves memory that a script still holds to it. Its streams may go on using that.
  void forget_what_is_kept();
  void add_forces(SharedRows const& forces, Order order);

 private:
  using Memory = std::shared_ptr<gpu::Buffer<std::byte>>;

  Lens lens_of(Property const& property, Order order);
  Index const* homes_by_id();
  SharedRows rows_in(Memory& memory, int width, bool is_real) const;
  SharedRows read_into(Memory& memory, Property const& property, Order order);

  State& state_;
  Roster const& roster_;
  ParticleMirror& particles_;
  Launcher const& launcher_;
  int device_;

  gpu::Buffer<Index> homes_;
  std::optional<Revision> homes_at_;
  gpu::Buffer<int> carriers_, difference_;
  Memory positions_, forces_;
};

}  // namespace doppio::cuda
