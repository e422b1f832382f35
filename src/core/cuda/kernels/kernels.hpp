#pragma once

// The host's side of the kernels. Each `launch_` function only puts work into the stream.

#include "cuda/device_state.hpp"
#include "cuda/exact_sums.hpp"
#include "engine/engine.hpp"
#include "engine/placement.hpp"
#include "gpu/context.hpp"
#include "gpu/stream.hpp"

#include <cstdint>

namespace doppio::cuda {

/// How kernels are launched on the device in use.
struct Launcher {
  gpu::Stream const& stream;
  /// Whether a kernel may be set up while the one before it runs, which hides most of the gap.
  bool overlaps = false;
  /// The most blocks of the rebuild kernel that run side by side, as its barriers need.
  int resident_blocks = 0;
  /// For the launch shapes that the script has chosen.
  Placement placement;

  /// Throws if the device cannot run the kernels.
  explicit Launcher(gpu::Context const& context);
  /// For a kernel that runs beside those of `main`.
  Launcher(Launcher const& main, gpu::Stream const& beside)
      : stream(beside), placement(main.placement) {}
};

/// What the step kernel does once it has the force.
enum class Ending : std::uint8_t {
  store_force,
  finish_step,    ///< also the closing half kick
  start_another,  ///< the closing half kick and the next step's move
};

/// Moves from step `from` to the next with the stored forces.
void launch_move(Launcher const& launcher, DeviceState const& state, Step from);

/// Precedes every force evaluation, and usually returns at once. It sorts and builds lists if
/// they are stale. After a move it also ends a steepest descent that has converged.
void launch_rebuild(Launcher const& launcher, DeviceState const& state, When when, bool after_move);

void launch_step(Launcher const& launcher, DeviceState const& state, Precision precision, When when,
                 Ending ending, Share share = Share::all);
/// Fills `Bonds::bending_force`. `launch_step` begins with it.
void launch_bending(Launcher const& launcher, DeviceState const& state, When when, Share share);

void launch_graph_start(Launcher const& launcher, Control* control, Step step);

/// The numbering of a Measurement's terms.
struct MeasuredTerms {
  /// A term of the energy is one sum. One of the virial is xx, yy, zz, yz, zx and xy.
  static constexpr std::size_t virial_sums = 6;

  Quantity quantity;
  std::size_t first_bond, first_pair;
};
void launch_measure(Launcher const& launcher, DeviceState const& state, Step now,
                    MeasuredTerms const& terms, ExactSums::View const& sums);

/// Between the host's order and the sorted one, for a column of three doubles.
void launch_gather(Launcher const& launcher, Index size, Index const* home,
                   ColumnView<double const> by_home, ColumnView<double> sorted);
void launch_scatter(Launcher const& launcher, Index size, Index const* home,
                    ColumnView<double const> sorted, ColumnView<double> by_home);
/// Fills one side of the sorted columns with the particles that have these homes.
void launch_assemble(Launcher const& launcher, DeviceState const& state, int side,
                     Index const* homes);
/// The way back. Ghosts have only a position.
void launch_unsort(Launcher const& launcher, DeviceState const& state, int side);
/// Puts all members, ghosts too, at the positions by home, and leaves the lists as they are.
void launch_reposition(Launcher const& launcher, DeviceState const& state, int side);
void launch_count_up(Launcher const& launcher, Index first, Index count, Index* numbers);

}  // namespace doppio::cuda
