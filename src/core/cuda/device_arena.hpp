#pragma once

#include "engine/arena.hpp"
#include "gpu/buffer.hpp"
#include "gpu/stream.hpp"
#include "state/bond_table.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace doppio::cuda {

class DeviceArena final : public Arena {
 public:
  /// The stream must outlive it.
  explicit DeviceArena(gpu::Stream const& stream) : stream_(&stream) {}

  void clear() override { used_ = 0; }

  /// By slot.
  AnyBondedPotential const* keep_potentials(BondTable const& table) {
    std::vector<AnyBondedPotential> potentials;
    potentials.reserve(table.entries().size());
    for (auto const& entry : table.entries()) potentials.push_back(placed(entry.potential));
    return keep(potentials);
  }

 private:
  void const* keep_bytes(std::span<std::byte const> bytes) override {
    if (used_ == blocks_.size()) blocks_.emplace_back();
    blocks_[used_].assign(bytes, *stream_);
    return blocks_[used_++].data();
  }
  double const* reach(Samples const& samples) override {
    return static_cast<double const*>(
        keep_bytes(std::as_bytes(std::span(samples.data, samples.size))));
  }

  gpu::Stream const* stream_;
  /// They are used again, since allocating stalls the device and a script may move a wall in every
  /// step.
  std::vector<gpu::Buffer<std::byte>> blocks_;
  std::size_t used_ = 0;
};

}  // namespace doppio::cuda
