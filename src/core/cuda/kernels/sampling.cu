#include "cuda/kernels/exact_sums.cuh"
#include "cuda/kernels/sampling.hpp"

namespace doppio::cuda {
namespace {

__device__ Body body_at(SampledBodies const& bodies, unsigned k) {
  Index const home = bodies.first_home + bodies.rows[k];
  return {bodies.columns, home, bodies.position.vector(home), bodies.velocity.vector(home)};
}

__global__ void read(__grid_constant__ Probe const probe,
                     __grid_constant__ SampledBodies const bodies, Vec3d* values) {
  wait_for_previous_kernel();
  if (unsigned const k = thread_index(); k < bodies.count)
    values[k] = probe.read(body_at(bodies, k));
}

__global__ void tally(__grid_constant__ Probe const probe,
                      __grid_constant__ SampledBodies const bodies,
                      __grid_constant__ ExactSums::View const sums) {
  wait_for_previous_kernel();
  if (thread_index() >= bodies.count) return;
  probe.tally(body_at(bodies, thread_index()),
              [&](std::size_t sum, double addend) { offer(sums, sum, addend); });
}

__global__ void link_points(__grid_constant__ PairCount const job) {
  wait_for_previous_kernel();
  unsigned const j = thread_index();
  if (j >= job.second_size) return;
  job.keys[j] = job.cells.key_of(job.second[j].folded);
  job.next[j] = atomicExch(job.heads + CellGeometry::bucket_of(job.keys[j], job.mask), j + 1);
}

__global__ void count_pairs(__grid_constant__ PairCount const job) {
  wait_for_previous_kernel();
  if (thread_index() >= job.first_size) return;
  NamedPoint const own = job.first[thread_index()];
  auto* const counts = job.counts + std::size_t{thread_index() % job.copies} * job.bins.count;
  job.cells.for_each_key_near(own.folded, [&](CellGeometry::Key key) {
    for (Index j = job.heads[CellGeometry::bucket_of(key, job.mask)] - 1; j >= 0;
         j = job.next[j] - 1) {
      int const bin = job.keys[j] == key ? job.bins.locate(job.cells.box, own, job.second[j]) : -1;
      if (bin >= 0) atomicAdd(counts + bin, 1ULL);
    }
  });
}

}  // namespace

void launch_read(Launcher const& launcher, Probe const& probe, SampledBodies const& bodies,
                 Vec3d* values) {
  launch(launcher, {blocks_for(bodies.count)}, read, probe, bodies, values);
}

void launch_tally(Launcher const& launcher, Probe const& probe, SampledBodies const& bodies,
                  ExactSums::View const& sums) {
  launch(launcher, {blocks_for(bodies.count)}, tally, probe, bodies, sums);
}

void launch_pair_count(Launcher const& launcher, PairCount const& job) {
  launch(launcher, {blocks_for(job.second_size)}, link_points, job);
  launch(launcher, {blocks_for(job.first_size)}, count_pairs, job);
}

}  // namespace doppio::cuda
