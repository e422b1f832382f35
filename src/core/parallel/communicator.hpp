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

class Error;
class Team;

/// With a message, for a rank that the others can no longer meet.
[[noreturn]] void end_job(boost::mpi::communicator const& ranks, Error const& error);

/// What a rank has sent to others, apart from reductions and broadcasts.
struct Volume {
  std::int64_t messages = 0, bytes = 0;
};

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
  /// For one thread of a team. Each process has such a team, whose threads are consecutive ranks.
  /// Only the first of them calls MPI.
  Communicator for_thread(Team& team, int thread) const;
  /// Through this and its copies.
  Volume sent() const { return sent_ ? *sent_ : Volume(); }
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
  /// The same between ranks that know the sizes already.
  void exchange(std::span<Transfer<double const> const> sends,
                std::span<Transfer<double> const> receives) const;

  /// Runs work that does not communicate. If it throws on any rank, all ranks throw the error of
  /// the lowest such rank.
  void fail_together(std::function<void()> const& local_work) const;
  /// For collective work whose errors are handled collectively. One that does not come from
  /// `fail_together` may have struck this rank alone, and ends the job.
  void fail_together_or_end_job(std::function<void()> const& work) const;

 private:
  struct Post;
  /// All point-to-point messages come down to this.
  void deliver(Post const& post) const;
  void deliver_by_mpi(Post const& own) const;
  template <class T, class Operation> void reduce(std::span<T> values, Operation operation) const;
  int threads() const;

  std::shared_ptr<boost::mpi::communicator const> ranks_;  ///< null for one process
  std::shared_ptr<Volume> sent_;
  Team* team_ = nullptr;
  int thread_ = 0;
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace doppio
