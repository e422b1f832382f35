#pragma once

// Lists of plain values between the ranks. All of these are collective.

#include "parallel/communicator.hpp"

#include <array>
#include <numeric>
#include <span>
#include <vector>

namespace doppio {

template <class T> std::vector<T> joined(std::vector<Bytes> const& parts) {
  std::vector<T> all;
  for (Bytes const& part : parts) {
    all.resize(all.size() + part.size() / sizeof(T));
    ByteReader(part).read_all(std::span(all).last(part.size() / sizeof(T)));
  }
  return all;
}

template <class T> Bytes bytes_of(std::vector<T> const& values) {
  Bytes bytes;
  append_all(bytes, std::span(values));
  return bytes;
}

/// Those of one rank after another; empty on the other ranks.
template <class T> std::vector<T> on_root(std::vector<T> own, Communicator const& ranks) {
  return ranks.size() == 1 ? std::move(own) : joined<T>(ranks.gather(bytes_of(own)));
}

/// The way back. The root has the lists of one rank after another, and their lengths.
template <class T>
std::vector<T> from_root(std::vector<T> all, std::span<std::size_t const> counts,
                         Communicator const& ranks) {
  if (ranks.size() == 1) return all;
  std::vector<Communicator::Parcel> parcels(counts.size());
  std::span<T const> rest = all;
  for (std::size_t rank = 0; rank < counts.size(); ++rank) {
    parcels[rank].rank = static_cast<int>(rank);
    append_all(parcels[rank].bytes, rest.first(counts[rank]));
    rest = rest.subspan(counts[rank]);
  }
  return joined<T>(ranks.exchange(std::move(parcels), std::array{0}));
}

template <class T> std::vector<T> on_all(std::vector<T> own, Communicator const& ranks) {
  return ranks.size() == 1 ? std::move(own) : joined<T>(ranks.all_gather(bytes_of(own)));
}

/// Sends each rank its list, and returns those for this one.
template <class T>
std::vector<T> dealt(std::vector<std::vector<T>> by_rank, Communicator const& ranks) {
  if (ranks.size() == 1) return std::move(by_rank.front());
  std::vector<int> all(ranks.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<Communicator::Parcel> parcels;
  parcels.reserve(all.size());
  for (int const rank : all) parcels.push_back({rank, bytes_of(by_rank[rank])});
  return joined<T>(ranks.exchange(std::move(parcels), all));
}

}  // namespace doppio
