#include "decomposition/ghosts.hpp"

#include <algorithm>
#include <utility>

namespace doppio {
namespace {

using Batches = std::span<GhostRoutes::Batch const>;

void gather_shifted(Batches batches, ColumnView<double const> from, ColumnView<double> to) {
  for (int axis = 0; axis < 3; ++axis) {
    double const* const source = from.component(axis);
    double* next = to.component(axis);
    for (auto const& batch : batches) {
      double const shift = batch.shift[axis];
      for (Index const i : batch.particles) *next++ = source[i] + shift;
    }
  }
}

void scatter_add(Batches batches, ColumnView<double const> from, ColumnView<double> to) {
  for (int axis = 0; axis < 3; ++axis) {
    double const* next = from.component(axis);
    double* const target = to.component(axis);
    for (auto const& batch : batches) {
      for (Index const i : batch.particles) target[i] += *next++;
    }
  }
}

void copy(ColumnView<double const> from, std::size_t count, ColumnView<double> to) {
  for (int axis = 0; axis < 3; ++axis) std::copy_n(from.component(axis), count, to.component(axis));
}

}  // namespace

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
  update_positions(owned, ranks);  // applies the shifts
}

template <class Senders, class Receivers>
void Ghosts::transfer(Senders& senders, Receivers& receivers, Communicator const& ranks) {
  std::vector<Communicator::Transfer<double const>> sends;
  std::vector<Communicator::Transfer<double>> receives;
  sends.reserve(senders.size());
  receives.reserve(receivers.size());
  for (auto& peer : senders) sends.push_back({peer.message.rank, peer.message.values});
  for (auto& peer : receivers) receives.push_back({peer.message.rank, peer.message.values});
  ranks.exchange(sends, receives);
}

void Ghosts::update_positions(Particles const& owned, Communicator const& ranks) {
  auto const originals = owned.read(column::position);
  auto const copies = ghosts_.write(column::position);
  for (auto& [message, batches] : exports_) gather_shifted(batches, originals, message.view());
  transfer(exports_, imports_, ranks);
  for (auto& [message, first] : imports_) copy(message.view(), message.count, copies.from(first));
  gather_shifted(own_batches_, originals, copies.from(first_own_));
}

void Ghosts::return_forces(Particles& owned, Communicator const& ranks) {
  auto const originals = owned.write(column::force);
  auto const copies = ghosts_.read(column::force);
  for (auto& [message, first] : imports_) copy(copies.from(first), message.count, message.view());
  transfer(imports_, exports_, ranks);
  for (auto& [message, batches] : exports_) scatter_add(batches, message.view(), originals);
  scatter_add(own_batches_, copies.from(first_own_), originals);
}

}  // namespace doppio
