#include "cuda/courier.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace doppio::cuda {
namespace {

/// Allocating stalls the device, so traffic that grows slowly must do it seldom.
template <class T> void make_room(gpu::Buffer<T>& buffer, std::size_t size) {
  if (size > buffer.capacity()) buffer.resize(size + size / 2);
}

}  // namespace

void Circle::assign(std::vector<int> others, int own, gpu::Stream const& stream) {
  others.push_back(own);
  ranks = std::move(others);
  on_device.assign(ranks, stream);
}

std::size_t Traffic::total_sent() const { return std::reduce(sent.begin(), sent.end()); }
std::size_t Traffic::total_received() const {
  return std::reduce(received.begin(), received.end());
}

Courier::Courier(Communicator ranks, Launcher const& launcher)
    : ranks_(std::move(ranks)),
      launcher_(launcher),
      bypasses_host_(ranks_.reaches_device_memory()),
      outgoing_(bypasses_host_ ? gpu::Memory::device : gpu::Memory::pinned),
      incoming_(bypasses_host_ ? gpu::Memory::device : gpu::Memory::pinned) {}

void Courier::select(DeviceState const& state, std::span<Index const> candidates,
                     Circle const& circle, Audience audience, Consignment& consignment) {
  gpu::Stream const& stream = launcher_.stream;
  std::vector<Selection::Cursor> counts(circle.ranks.size());
  cursors_.assign_zeros(counts.size(), stream);
  Selection selection{audience, circle.on_device.data(), static_cast<int>(counts.size()),
                      cursors_.data(), nullptr};
  launch_select(launcher_, state, candidates, selection);
  stream.copy(counts.data(), cursors_.data(), std::span(counts).size_bytes());
  stream.wait();

  std::vector<Selection::Cursor> starts(counts.size());
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), Selection::Cursor{0});
  make_room(consignment.homes, starts.back() + counts.back());
  consignment.homes.resize(starts.back() + counts.back());
  stream.copy(selection.cursors, starts.data(), std::span(starts).size_bytes());
  selection.chosen = consignment.homes.data();
  launch_select(launcher_, state, candidates, selection);

  Traffic& traffic = consignment.traffic;
  traffic.ranks.assign(circle.ranks.begin(), circle.ranks.end() - 1);
  traffic.sent.assign(counts.begin(), counts.end() - 1);
  traffic.received = exchange_counts(traffic);
}

void Courier::deliver(DeviceState const& state, Consignment const& consignment, Record record,
                      Arrivals const& arrivals) {
  Traffic const& traffic = consignment.traffic;
  int const width = static_cast<int>(record) + (record == Record::whole ? luggage_.count : 0);
  make_room_for(traffic, width);
  launch_pack(launcher_, state, consignment.leaving(), width, luggage_, outgoing());
  launcher_.stream.wait();
  transmit(traffic, width);
  launch_unpack(launcher_, state, incoming(), traffic.total_received(), width, luggage_, arrivals);
}

void Courier::make_room_for(Traffic const& traffic, int width) {
  make_room(outgoing_, traffic.total_sent() * width);
  make_room(incoming_, traffic.total_received() * width);
}

void Courier::transmit(Traffic const& traffic, int width) {
  exchange(traffic, width, outgoing_.data(), incoming_.data());
}

void Courier::exchange(Traffic const& traffic, int width, double const* from, double* to) const {
  std::vector<Communicator::Transfer<double const>> sends;
  std::vector<Communicator::Transfer<double>> receives;
  for (std::size_t turn = 0; turn < traffic.ranks.size(); ++turn) {
    int const rank = traffic.ranks[turn];
    sends.push_back({rank, {from, traffic.sent[turn] * width}});
    receives.push_back({rank, {to, traffic.received[turn] * width}});
    from += sends.back().values.size();
    to += receives.back().values.size();
  }
  ranks_.exchange(sends, receives);
}

std::vector<std::size_t> Courier::exchange_counts(Traffic const& traffic) const {
  std::vector<std::size_t> const ones(traffic.sent.size(), 1);
  std::vector<double> const own(traffic.sent.begin(), traffic.sent.end());
  std::vector<double> theirs(own.size());
  exchange({traffic.ranks, ones, ones}, 1, own.data(), theirs.data());
  return {theirs.begin(), theirs.end()};
}

}  // namespace doppio::cuda
