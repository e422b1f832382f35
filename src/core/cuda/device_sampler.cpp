#include "cuda/device_sampler.hpp"

#include <algorithm>
#include <bit>

namespace doppio::cuda {

SampledBodies DeviceSampler::bodies_of(Chosen const& chosen) {
  constexpr std::size_t most_kept = 64;
  if (!rows_.contains(chosen.serial)) {
    if (rows_.size() == most_kept) rows_.erase(rows_.begin());
    gpu::Buffer<Index> rows;
    rows.assign(chosen.rows, launcher_.stream);
    rows_.emplace(chosen.serial, std::move(rows));
  }
  SampledBodies bodies = bodies_;
  bodies.rows = rows_[chosen.serial].data();
  bodies.count = static_cast<Index>(chosen.rows.size());
  return bodies;
}

std::vector<Vec3d> DeviceSampler::read(Probe const& probe, Chosen const& chosen) {
  values_.resize(chosen.rows.size());
  launch_read(launcher_, probe, bodies_of(chosen), values_.data());
  return gpu::fetched(values_.data(), values_.size(), launcher_.stream);
}

std::vector<double> DeviceSampler::tally(Probe const& probe, Chosen const& chosen) {
  SampledBodies const bodies = bodies_of(chosen);
  return sums_.compute(probe.sums(), launcher_.stream, [&](ExactSums::View const& sums) {
    launch_tally(launcher_, probe, bodies, sums);
  });
}

std::vector<double> DeviceSampler::count_pairs(DistanceBins const& bins, Box const& box,
                                               std::span<NamedPoint const> first,
                                               std::span<NamedPoint const> second) {
  // So that few threads meet at one address.
  std::size_t const copies = std::clamp<std::size_t>(16384 / bins.count, 1, 64);
  first_.assign(first, launcher_.stream);
  second_.assign(second, launcher_.stream);
  heads_.assign_zeros(std::bit_ceil(2 * second.size() + 1), launcher_.stream);
  next_.resize(second.size());
  keys_.resize(second.size());
  counts_.assign_zeros(copies * bins.count, launcher_.stream);
  launch_pair_count(launcher_, {.bins = bins,
                                .cells = CellGeometry(box, bins.highest),
                                .first = first_.data(),
                                .second = second_.data(),
                                .first_size = static_cast<Index>(first.size()),
                                .second_size = static_cast<Index>(second.size()),
                                .heads = heads_.data(),
                                .mask = heads_.size() - 1,
                                .next = next_.data(),
                                .keys = keys_.data(),
                                .counts = counts_.data(),
                                .copies = static_cast<unsigned>(copies)});
  std::vector<double> sums(bins.count);
  auto const counts = gpu::fetched(counts_.data(), counts_.size(), launcher_.stream);
  for (std::size_t k = 0; k < counts.size(); ++k) {
    sums[k % sums.size()] += static_cast<double>(counts[k]);
  }
  return sums;
}

}  // namespace doppio::cuda
