#include "cuda/roster.hpp"

#include "decomposition/regions.hpp"
#include "engine/giants.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

namespace doppio::cuda {
namespace {

struct TypeCount {
  int type;
  std::size_t count;
};

/// Which of the particles that are sent are residents, and then the peers.
Bytes note_on(std::span<Index const> sent, Demand const& demand) {
  std::vector<char> is_resident;
  auto resident = demand.residents.begin();
  for (Index const i : sent) {
    is_resident.push_back(resident != demand.residents.end() && *resident == i ? 1 : 0);
    resident += is_resident.back();
  }
  std::vector<int> const peers(demand.peers.begin(), demand.peers.end());
  Bytes note;
  append_list(note, std::span(is_resident));
  append_list(note, std::span(peers));
  return note;
}

}  // namespace

Roster::Roster(State const& state, Communicator ranks)
    : state_(state), ranks_(std::move(ranks)), first_homes_(ranks_.size() + 1) {}

void Roster::update() {
  if (!is_shared()) {
    first_homes_.back() = static_cast<Index>(state_.particles.size());
  } else if (ranks_.any(is_stale())) {
    renew(reach_);
  }
}

Revision Roster::static_revision() const {
  Revision sum = 0;
  for (ColumnId column = 0; column < column_table.size(); ++column) {
    if (!is_dynamic(column)) sum += state_.particles.revision(column);
  }
  return sum;
}

void Roster::renew(double reach) {
  Particles const& own = state_.particles;
  gathered_at_.reset();
  reach_ = reach;
  ranks_.fail_together([&] { own.fetch_all(); });  // while the device has them under the old homes
  has_links_ = ranks_.any(own.has_links());
  count_types();

  auto const demands =
      find_demands(own, {*state_.box, state_.list_settings->rank_grid, reach}, ranks_);
  std::vector<Bytes> parts;
  std::vector<Bytes> notes;
  ranks_.fail_together([&] {
    sent_.assign(ranks_.size(), {});
    for (int rank = 0; rank < ranks_.size(); ++rank) {
      std::vector<Index>& sent = sent_[rank];
      if (rank == ranks_.rank()) {
        sent.resize(own.size());
        std::iota(sent.begin(), sent.end(), 0);
      } else {
        std::ranges::merge(demands[rank].residents, demands[rank].linked, std::back_inserter(sent));
      }
      parts.push_back(own.pack(sent, Particles::Cargo::everything));
      notes.push_back(note_on(sent, demands[rank]));
    }
  });
  parts = exchange_with_all(std::move(parts), ranks_);
  notes = exchange_with_all(std::move(notes), ranks_);
  ranks_.fail_together([&] { take_in(parts, notes); });
  gathered_at_ = static_revision();
}

void Roster::take_in(std::span<Bytes const> parts, std::span<Bytes const> notes) {
  gathered_.clear();
  is_resident_.clear();
  is_peer_.assign(ranks_.size(), 0);
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    gathered_.unpack(parts[rank]);
    first_homes_[rank + 1] = static_cast<Index>(gathered_.size());
    ByteReader note(notes[rank]);
    std::ranges::copy(note.read_list<char>(), std::back_inserter(is_resident_));
    for (int const peer : note.read_list<int>()) is_peer_[peer] = 1;
  }
  for (std::size_t home = 0; home < gathered_.size(); ++home) {
    if (is_resident_[home] == 0) gathered_.set_bonds(home, {});
  }
}

void Roster::count_types() {
  Particles const& own = state_.particles;
  auto const types = own.read(column::type);
  std::map<int, std::size_t> here;
  for (std::size_t i = 0; i < own.size(); ++i) ++here[types.value_or(i, 0)];
  Bytes counts;
  for (auto const& [type, count] : here) append(counts, TypeCount{type, count});
  type_counts_.clear();
  total_ = 0;
  for_each_in<TypeCount>(ranks_.all_gather(counts), [&](int /*rank*/, TypeCount const& entry) {
    type_counts_[entry.type] += static_cast<double>(entry.count);
    total_ += entry.count;
  });
}

std::vector<double> Roster::count_classes(PairMatrix const& matrix) const {
  if (!is_shared()) return doppio::count_classes(state_.particles, matrix);
  std::vector<double> counts(matrix.classes() + 1);
  for (auto const& [type, count] : type_counts_) counts[matrix.class_of(type)] += count;
  return counts;
}

std::vector<Vec3d> Roster::spread(std::span<Vec3d const> own) const {
  if (!is_shared()) return {own.begin(), own.end()};
  std::vector<Bytes> parts(ranks_.size());
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    for (Index const i : sent_[rank]) append(parts[rank], own[i]);
  }
  std::vector<Vec3d> by_home;
  for_each_in<Vec3d>(exchange_with_all(std::move(parts), ranks_),
                     [&](int /*rank*/, Vec3d const& vector) { by_home.push_back(vector); });
  return by_home;
}

std::vector<Vec3d> Roster::collect(std::span<Value const> values) const {
  std::vector<Vec3d> own(state_.particles.size());
  if (!is_shared()) {
    for (auto const& [home, vector] : values) own[home] = vector;
    return own;
  }
  std::vector<Bytes> parts(ranks_.size());
  for (auto const& [home, vector] : values) {
    auto const rank = std::ranges::upper_bound(first_homes_, home) - first_homes_.begin() - 1;
    append(parts[rank], Value{home - first_homes_[rank], vector});
  }
  for_each_in<Value>(
      exchange_with_all(std::move(parts), ranks_),
      [&](int rank, Value const& value) { own[sent_[rank][value.home]] = value.vector; });
  return own;
}

}  // namespace doppio::cuda
