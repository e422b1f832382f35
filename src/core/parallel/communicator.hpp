#pragma once

#include "base/bytes.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace boost::mpi {
class communicator;
}

namespace doppio {

/// The ranks that share one simulation. The methods from `sum` on are collective.
class Communicator {
 public:
  /// One rank, which never calls MPI.
  Communicator() = default;
  /// Shares `ranks`, on which nobody else may have point-to-point messages in flight during a call.
  explicit Communicator(boost::mpi::communicator const& ranks);

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }
  /// For a library that communicates by itself. Only on several ranks.
  boost::mpi::communicator const& mpi() const { return *ranks_; }
  /// All ranks but this one, in ascending order.
  std::vector<int> others() const;
  /// Whether the MPI library is CUDA-aware, so that a Transfer may lie in device memory.
  bool reaches_device_memory() const;

  /// In place, element by element.
  void sum(std::span<double> values) const;
  void max(std::span<double> values) const;

  std::int64_t sum(std::int64_t value) const;
  double max(double value) const;
  double min(double value) const { return -max(-value); }
  bool any(bool condition) const { return max(condition ? 1.0 : 0.0) > 0; }

  /// From the root.
  void broadcast(Bytes& bytes) const;
  /// By rank on the root; empty on the others.
  std::vector<Bytes> gather(Bytes bytes) const;
  std::vector<Bytes> all_gather(Bytes const& bytes) const;

  struct Parcel {
    int rank;
    Bytes bytes;
  };
  /// Delivers parcels of any size, at most one to a rank, which may be this one. `senders` are the
  /// ranks that have one for this rank; the result is in their order.
  std::vector<Bytes> exchange(std::vector<Parcel> parcels, std::span<int const> senders) const;

  template <class T> struct Transfer {
    int rank;
    std::span<T> values;
  };
  /// The same between other ranks that know the sizes already.
  void exchange(std::span<Transfer<double const> const> sends,
                std::span<Transfer<double> const> receives) const;

  /// Runs work that does not communicate. If it throws on any rank, all ranks throw the error of
  /// the lowest such rank.
  void fail_together(std::function<void()> const& local_work) const;

 private:
  std::shared_ptr<boost::mpi::communicator const> ranks_;  ///< null for one rank
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace doppio
