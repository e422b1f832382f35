#include "cuda/kernels/geometry.cuh"
#include "cuda/kernels/launch.cuh"

namespace doppio::cuda {
namespace {

__global__ void gather(Index size, Index const* home, ColumnView<double const> by_home,
                       ColumnView<double> sorted) {
  wait_for_previous_kernel();
  if (unsigned const i = thread_index(); i < size) sorted.set(i, by_home.vector(home[i]));
}

__global__ void scatter(Index size, Index const* home, ColumnView<double const> sorted,
                        ColumnView<double> by_home) {
  wait_for_previous_kernel();
  if (unsigned const i = thread_index(); i < size) by_home.set(home[i], sorted.vector(i));
}

__global__ void assemble(__grid_constant__ DeviceState const state, int side, Index const* homes) {
  wait_for_previous_kernel();
  unsigned const i = thread_index();
  if (i >= state.size) return;
  Index const home = state.sorted.home[i] = homes[i];
  state.sorted.position[side].set(i, state.columns.position.vector(home));
  state.sorted.velocity[side].set(
      i, state.domain.owns(home) ? state.columns.velocity.vector(home) : Vec3d());
}

__global__ void unsort(__grid_constant__ DeviceState const state, int side) {
  wait_for_previous_kernel();
  unsigned const i = thread_index();
  if (i >= state.size) return;
  Index const home = state.sorted.home[i];
  state.columns.position.set(home, state.sorted.position[side].vector(i));
  if (state.domain.owns(home))
    state.columns.velocity.set(home, state.sorted.velocity[side].vector(i));
}

__global__ void reposition(__grid_constant__ DeviceState const state, int side) {
  wait_for_previous_kernel();
  unsigned const i = thread_index();
  if (i >= state.size) return;
  Vec3d const position = state.columns.position.vector(state.sorted.home[i]);
  state.sorted.position[side].set(i, position);
  state.lists.compact[side][i] = to_compact(state.layout.lattice, position, state.lists.classes[i]);
}

__global__ void count_up(Index first, Index count, Index* numbers) {
  wait_for_previous_kernel();
  if (unsigned const i = thread_index(); i < count) numbers[i] = first + static_cast<Index>(i);
}

}  // namespace

void launch_gather(Launcher const& launcher, Index size, Index const* home,
                   ColumnView<double const> by_home, ColumnView<double> sorted) {
  launch(launcher, {blocks_for(size)}, gather, size, home, by_home, sorted);
}

void launch_scatter(Launcher const& launcher, Index size, Index const* home,
                    ColumnView<double const> sorted, ColumnView<double> by_home) {
  launch(launcher, {blocks_for(size)}, scatter, size, home, sorted, by_home);
}

void launch_assemble(Launcher const& launcher, DeviceState const& state, int side,
                     Index const* homes) {
  launch(launcher, {blocks_for(state.size)}, assemble, state, side, homes);
}

void launch_unsort(Launcher const& launcher, DeviceState const& state, int side) {
  launch(launcher, {blocks_for(state.size)}, unsort, state, side);
}

void launch_reposition(Launcher const& launcher, DeviceState const& state, int side) {
  launch(launcher, {blocks_for(state.size)}, reposition, state, side);
}

void launch_count_up(Launcher const& launcher, Index first, Index count, Index* numbers) {
  launch(launcher, {blocks_for(count)}, count_up, first, count, numbers);
}

}  // namespace doppio::cuda
