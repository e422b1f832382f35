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

__global__ void identity(Index size, Index* home) {
  wait_for_previous_kernel();
  if (unsigned const i = thread_index(); i < size) home[i] = static_cast<Index>(i);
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

void launch_identity(Launcher const& launcher, Index size, Index* home) {
  launch(launcher, {blocks_for(size)}, identity, size, home);
}

}  // namespace doppio::cuda
