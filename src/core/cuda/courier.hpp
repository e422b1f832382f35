#pragma once

#include "cuda/device_state.hpp"
#include "cuda/kernels/exchange.hpp"
#include "gpu/buffer.hpp"
#include "parallel/communicator.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace doppio::cuda {

/// Ranks that a rank deals with, each of which has it in a Circle too. They count in *turns*, and
/// the rank itself has the last.
struct Circle {
  std::vector<int> ranks;
  gpu::Buffer<int> on_device;

  void assign(std::vector<int> others, int own, gpu::Stream const& stream);
};

/// How many particles go to each of some other ranks, and how many come from each.
struct Traffic {
  std::vector<int> ranks;
  std::vector<std::size_t> sent, received;

  std::size_t total_sent() const;
  std::size_t total_received() const;
};

/// The particles that go to other ranks, by turn, followed by those that are meant for this one.
struct Consignment {
  gpu::Buffer<Index> homes;
  Traffic traffic;

  std::span<Index const> leaving() const { return {homes.data(), traffic.total_sent()}; }
  std::span<Index const> staying() const {
    return std::span(homes.data(), homes.size()).subspan(traffic.total_sent());
  }
};

/// Carries particles between the devices of the ranks. Kernels choose, pack and unpack them; the
/// host sees only their numbers. All methods but the two views are collective.
class Courier {
 public:
  Courier(Communicator ranks, Launcher const& launcher);

  /// Sorts `candidates`, which are homes in device memory, by the ranks that they go to.
  void select(DeviceState const& state, std::span<Index const> candidates, Circle const& circle,
              Audience audience, Consignment& consignment);

  /// Brings a record of each particle to the columns by home of the rank that it goes to, if
  /// it is known there.
  void deliver(DeviceState const& state, Consignment const& consignment, Record record,
               Arrivals const& arrivals = {});

  /// What a whole Record takes along from now on.
  void set_luggage(Components const& luggage) { luggage_ = luggage; }

  /// For `transmit` with this width. It is not collective.
  void make_room_for(Traffic const& traffic, int width);
  /// Sends `outgoing()` and fills `incoming()`, with `width` numbers per particle. They have room
  /// for the traffic of any earlier delivery. The device must be done with both.
  void transmit(Traffic const& traffic, int width);
  double* outgoing() const { return outgoing_.data(); }
  double const* incoming() const { return incoming_.data(); }

  /// Whether the two lie in device memory, which takes an MPI library that can reach it.
  bool bypasses_host() const { return bypasses_host_; }

 private:
  void exchange(Traffic const& traffic, int width, double const* from, double* to) const;
  std::vector<std::size_t> exchange_counts(Traffic const& traffic) const;

  Communicator ranks_;
  Launcher const& launcher_;
  bool bypasses_host_;
  gpu::Buffer<double> outgoing_, incoming_;
  gpu::Buffer<Selection::Cursor> cursors_;
  Components luggage_{};
};

}  // namespace doppio::cuda
