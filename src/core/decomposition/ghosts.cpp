#include "decomposition/ghosts.hpp"

#include <algorithm>
#include <utility>

namespace doppio {
namespace {

using Batches = std::span<GhostRoutes::Batch const>;

template <class From, class To>
void gather(Batches batches, int width, bool shifts, ColumnView<From> from, ColumnView<To> to) {
  for (int axis = 0; axis < width; ++axis) {
    From* const source = from.component(axis);
    To* next = to.component(axis);
    for (auto const& batch : batches) {
      double const shift = shifts ? batch.shift[axis] : 0;
      for (Index const i : batch.particles) *next++ = static_cast<To>(source[i] + shift);
    }
  }
}

void scatter_add(Batches batches, int width, ColumnView<double const> from, ColumnView<double> to) {
  for (int axis = 0; axis < width; ++axis) {
    double const* next = from.component(axis);
    double* const target = to.component(axis);
    for (auto const& batch : batches) {
      for (Index const i : batch.particles) target[i] += *next++;
    }
  }
}

template <class From, class To>
void copy(ColumnView<From> from, int width, std::size_t count, ColumnView<To> to) {
  for (int axis = 0; axis < width; ++axis)
    std::copy_n(from.component(axis), count, to.component(axis));
}

}  // namespace

GhostRoutes GhostRoutes::to_all(std::vector<Index> const& particles, Communicator const& ranks) {
  GhostRoutes routes;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    routes.to[rank].push_back({particles});
    routes.from.push_back(rank);
  }
  return routes;
}

void Ghosts::connect(Particles const& owned, GhostRoutes routes, Communicator const& ranks) {
  exports_.clear();
  imports_.clear();
  own_batches_.clear();
  std::vector<Communicator::Parcel> parcels;
  for (auto& [rank, batches] : routes.to) {
    std::vector<Index> indices;
    for (auto const& batch : batches) {
      indices.insert(indices.end(), batch.particles.begin(), batch.particles.end());
    }
    parcels.push_back({rank, owned.pack(indices, Particles::Cargo::halo_columns)});
    if (rank == ranks.rank()) {
      own_batches_ = std::move(batches);
    } else if (!indices.empty()) {
      exports_.push_back({Message(rank, indices.size()), std::move(batches)});
    }
  }

  ghosts_.keep({});
  auto const arrivals = ranks.exchange(std::move(parcels), routes.from);
  first_own_ = 0;
  for (std::size_t k = 0; k < arrivals.size(); ++k) {
    std::size_t const first = ghosts_.size();
    std::size_t const count = ghosts_.unpack(arrivals[k]);
    if (routes.from[k] == ranks.rank()) {
      first_own_ = first;
    } else if (count > 0) {
      imports_.push_back({Message(routes.from[k], count), first});
    }
  }
  update(column::position, owned, ranks);  // applies the shifts
}

void Ghosts::move_images(Box const& box) {
  auto const move = [&](std::vector<GhostRoutes::Batch>& batches) {
    for (auto& batch : batches) batch.shift = box.translation(batch.turns);
  };
  move(own_batches_);
  for (Export& peer : exports_) move(peer.batches);
}

template <class Senders, class Receivers>
void Ghosts::transfer(Senders& senders, Receivers& receivers, int width,
                      Communicator const& ranks) {
  std::vector<Communicator::Transfer<double const>> sends;
  std::vector<Communicator::Transfer<double>> receives;
  sends.reserve(senders.size());
  receives.reserve(receivers.size());
  for (auto& peer : senders) sends.push_back({peer.message.rank, peer.message.first(width)});
  for (auto& peer : receivers) receives.push_back({peer.message.rank, peer.message.first(width)});
  ranks.exchange(sends, receives);
}

template <class T>
void Ghosts::update(Column<T> column, Particles const& owned, Communicator const& ranks) {
  if (!owned.has(column.id)) return;
  int const width = column.info().width;
  bool const shifts = column.id == column::position.id;
  auto const originals = owned.read(column);
  auto const copies = ghosts_.write(column);
  for (auto& [message, batches] : exports_)
    gather(batches, width, shifts, originals, message.view());
  transfer(exports_, imports_, width, ranks);
  for (auto& [message, first] : imports_)
    copy(message.view(), width, message.count, copies.from(first));
  gather(own_batches_, width, shifts, originals, copies.from(first_own_));
}

template void Ghosts::update(Column<double>, Particles const&, Communicator const&);
template void Ghosts::update(Column<std::int32_t>, Particles const&, Communicator const&);

void Ghosts::return_sums(Column<double> column, Particles& owned, Communicator const& ranks) {
  auto const originals = owned.write(column);
  auto const copies = ghosts_.read(column);
  int const width = column.info().width;
  for (auto& [message, first] : imports_)
    copy(copies.from(first), width, message.count, message.view());
  transfer(imports_, exports_, width, ranks);
  for (auto& [message, batches] : exports_) scatter_add(batches, width, message.view(), originals);
  scatter_add(own_batches_, width, copies.from(first_own_), originals);
}

std::vector<Vec3d> joined_positions(Particles const& owned, Particles const& ghosts) {
  std::vector<Vec3d> joined;
  joined.reserve(owned.size() + ghosts.size());
  for (Particles const* part : {&owned, &ghosts}) {
    auto const position = part->read(column::position);
    for (std::size_t i = 0; i < part->size(); ++i) joined.push_back(position.vector(i));
  }
  return joined;
}

}  // namespace doppio
