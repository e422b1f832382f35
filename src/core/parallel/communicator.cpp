#include "parallel/communicator.hpp"

#include "base/error.hpp"
#include "parallel/team.hpp"

#include <boost/container/small_vector.hpp>
#include <boost/mpi/collectives/broadcast.hpp>
#include <boost/mpi/communicator.hpp>
#include <boost/mpi/datatype.hpp>
#include <boost/mpi/operations.hpp>

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <numeric>
#include <string>
#include <utility>

namespace doppio {
namespace {

/// One that all ranks throw.
struct JointError : Error {
  explicit JointError(Error const& error) : Error(error) {}
};

constexpr int root = 0;
constexpr int tag = 1;
constexpr std::size_t largest_piece = 1U << 30U;

/// Calls `handle(data, count)` for successive pieces, since MPI counts with an `int`.
template <class T, class Handle> void for_each_piece(std::span<T> values, Handle handle) {
  using Char = std::conditional_t<std::is_const_v<T>, char const, char>;
  auto* const data = reinterpret_cast<Char*>(values.data());
  for (std::size_t done = 0; done < values.size_bytes(); done += largest_piece) {
    handle(data + done, static_cast<int>(std::min(largest_piece, values.size_bytes() - done)));
  }
}

std::vector<int> ranks_below(int count) {
  std::vector<int> ranks(count);
  std::iota(ranks.begin(), ranks.end(), 0);
  return ranks;
}

}  // namespace

struct Communicator::Post {
  template <class Byte> struct Message {
    int from, to;
    std::span<Byte> bytes;
  };
  std::vector<Message<std::byte const>> sends;
  std::vector<Message<std::byte>> receives;
};

Communicator::Communicator(boost::mpi::communicator const& ranks)
    : ranks_(ranks.size() > 1 ? std::make_shared<boost::mpi::communicator>(ranks) : nullptr),
      sent_(std::make_shared<Volume>()),
      rank_(ranks.rank()),
      size_(ranks.size()) {}

Communicator Communicator::for_thread(Team& team, int thread) const {
  Communicator own = *this;
  own.sent_ = std::make_shared<Volume>();
  own.team_ = &team;
  own.thread_ = thread;
  own.rank_ = rank_ * team.size() + thread;
  own.size_ = size_ * team.size();
  return own;
}

int Communicator::threads() const { return team_ != nullptr ? team_->size() : 1; }

template <class T, class Operation>
void Communicator::reduce(std::span<T> values, Operation operation) const {
  if (size_ == 1 || values.empty()) return;
  auto const across_processes = [&](T* numbers) {
    // Boost's all_reduce in place binds a reference to MPI_IN_PLACE, which is undefined behaviour.
    BOOST_MPI_CHECK_RESULT(MPI_Allreduce, (MPI_IN_PLACE, numbers, static_cast<int>(values.size()),
                                           boost::mpi::get_mpi_datatype<T>(),
                                           boost::mpi::is_mpi_op<Operation, T>::op(), *ranks_));
  };
  if (team_ == nullptr) {
    across_processes(values.data());
    return;
  }
  boost::container::small_vector<T, 16> total(values.size());
  team_->meet_with(thread_, values);
  std::ranges::copy(team_->shown_by<std::span<T>>(0), total.begin());
  for (int thread = 1; thread < threads(); ++thread)
    std::ranges::transform(total, team_->shown_by<std::span<T>>(thread), total.begin(), operation);
  if (ranks_ && thread_ == 0) across_processes(total.data());
  team_->meet();
  if (ranks_) {
    team_->meet_with(thread_, total);
    if (thread_ != 0) std::ranges::copy(team_->shown_by<decltype(total)>(0), total.begin());
    team_->meet();
  }
  std::ranges::copy(total, values.begin());
}

std::vector<int> Communicator::others() const {
  std::vector<int> ranks = ranks_below(size_);
  std::erase(ranks, rank_);
  return ranks;
}

bool Communicator::reaches_device_memory() const {
// No standard asks this. Open MPI and MPICH have the same extension, and announce it differently.
#if defined(OMPI_HAVE_MPI_EXT_CUDA) || defined(MPIX_GPU_SUPPORT_CUDA)
  return ranks_ && MPIX_Query_cuda_support() != 0;
#else
  return false;
#endif
}

// Boost.MPI maps `std::plus<T>` to MPI_SUM, but not the transparent `std::plus<>`.
// NOLINTBEGIN(modernize-use-transparent-functors)
void Communicator::sum(std::span<double> values) const { reduce(values, std::plus<double>()); }

std::int64_t Communicator::sum(std::int64_t value) const {
  reduce(std::span(&value, 1), std::plus<std::int64_t>());
  return value;
}
// NOLINTEND(modernize-use-transparent-functors)

void Communicator::max(std::span<double> values) const {
  reduce(values, boost::mpi::maximum<double>());
}

double Communicator::max(double value) const {
  max(std::span(&value, 1));
  return value;
}

void Communicator::broadcast(Bytes& bytes) const {
  if (ranks_ && thread_ == 0) {
    std::size_t size = bytes.size();
    boost::mpi::broadcast(*ranks_, size, root);
    bytes.resize(size);
    for_each_piece(std::span(bytes), [&](char* data, int count) {
      boost::mpi::broadcast(*ranks_, data, count, root);
    });
  }
  if (team_ == nullptr) return;
  // Memory is taken before the meeting: a thread that throws within it would leave others reading
  // what it has shown.
  std::size_t const size = bytes.size();
  team_->meet_with(thread_, size);
  std::size_t const wanted = team_->shown_by<std::size_t>(0);
  team_->meet();
  bytes.resize(wanted);
  team_->meet_with(thread_, bytes);
  if (thread_ != 0) std::ranges::copy(team_->shown_by<Bytes>(0), bytes.begin());
  team_->meet();
}

std::vector<Bytes> Communicator::gather(Bytes bytes) const {
  std::vector<Parcel> parcels;
  parcels.push_back({root, std::move(bytes)});
  return exchange(std::move(parcels), ranks_below(is_root() ? size_ : 0));
}

std::vector<Bytes> Communicator::all_gather(Bytes const& bytes) const {
  Bytes joined;
  for (Bytes const& part : gather(bytes)) append_list(joined, std::span(part));
  broadcast(joined);
  std::vector<Bytes> parts;
  for (ByteReader reader(joined); !reader.done();) parts.push_back(reader.read_list<std::byte>());
  return parts;
}

void Communicator::deliver_by_mpi(Post const& own) const {
  Post remote;
  auto const is_remote = [&](auto const& message) {
    return message.from / threads() != message.to / threads();
  };
  for (int thread = 0; thread < threads(); ++thread) {
    Post const& post = team_ != nullptr ? team_->shown_by<Post>(thread) : own;
    std::ranges::copy_if(post.sends, std::back_inserter(remote.sends), is_remote);
    std::ranges::copy_if(post.receives, std::back_inserter(remote.receives), is_remote);
  }
  // Messages between two processes arrive in the order in which they were sent.
  auto const route = [](auto const& message) { return std::pair(message.from, message.to); };
  std::ranges::sort(remote.sends, {}, route);
  std::ranges::sort(remote.receives, {}, route);

  // Nothing may throw once a message is on its way: MPI would go on using memory that is freed.
  std::size_t pieces = 0;
  for (auto const& message : remote.receives) pieces += message.bytes.size() / largest_piece + 1;
  for (auto const& message : remote.sends) pieces += message.bytes.size() / largest_piece + 1;
  std::vector<MPI_Request> requests;
  requests.reserve(pieces);
  auto const or_end_job = [&](int status) {
    if (status != MPI_SUCCESS) end_job(*ranks_, {ErrorKind::internal, "MPI has lost a message"});
  };
  for (auto const& message : remote.receives) {
    for_each_piece(message.bytes, [&](char* data, int count) {
      or_end_job(MPI_Irecv(data, count, MPI_BYTE, message.from / threads(), tag, *ranks_,
                           &requests.emplace_back()));
    });
  }
  for (auto const& message : remote.sends) {
    for_each_piece(message.bytes, [&](char const* data, int count) {
      or_end_job(MPI_Isend(data, count, MPI_BYTE, message.to / threads(), tag, *ranks_,
                           &requests.emplace_back()));
    });
  }
  or_end_job(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE));
}

void Communicator::deliver(Post const& post) const {
  for (auto const& message : post.sends) {
    if (message.to == rank_ || message.bytes.empty()) continue;
    ++sent_->messages;
    sent_->bytes += std::ssize(message.bytes);
  }
  if (team_ != nullptr) team_->meet_with(thread_, post);
  for (auto const& [from, to, bytes] : post.receives) {
    if (bytes.empty() || from / threads() != to / threads()) continue;
    auto const& sends = from == rank_ ? post.sends : team_->shown_by<Post>(from % threads()).sends;
    auto const sent = std::ranges::find(sends, to, [](auto const& message) { return message.to; });
    std::ranges::copy(sent->bytes, bytes.begin());
  }
  try {
    if (ranks_ && thread_ == 0) deliver_by_mpi(post);
  } catch (...) {
    if (team_ != nullptr) team_->let_others_finish();
    throw;
  }
  if (team_ != nullptr) team_->meet();
}

std::vector<Bytes> Communicator::exchange(std::vector<Parcel> parcels,
                                          std::span<int const> senders) const {
  std::vector<std::size_t> sent(parcels.size());
  std::vector<std::size_t> expected(senders.size());
  Post sizes;
  Post data;
  Bytes own;
  for (std::size_t k = 0; k < parcels.size(); ++k) {
    auto& [rank, bytes] = parcels[k];
    if (rank == rank_) {
      own = std::move(bytes);
      continue;
    }
    sent[k] = bytes.size();
    sizes.sends.push_back({rank_, rank, std::as_bytes(std::span(&sent[k], 1))});
    data.sends.push_back({rank_, rank, bytes});
  }
  for (std::size_t k = 0; k < senders.size(); ++k) {
    if (senders[k] == rank_) continue;
    sizes.receives.push_back(
        {senders[k], rank_, std::as_writable_bytes(std::span(&expected[k], 1))});
  }
  deliver(sizes);

  std::vector<Bytes> received(senders.size());
  for (std::size_t k = 0; k < senders.size(); ++k) {
    if (senders[k] == rank_) {
      received[k].swap(own);
    } else {
      received[k].resize(expected[k]);
      data.receives.push_back({senders[k], rank_, received[k]});
    }
  }
  deliver(data);
  return received;
}

void Communicator::exchange(std::span<Transfer<double const> const> sends,
                            std::span<Transfer<double> const> receives) const {
  Post post;
  post.sends.reserve(sends.size());
  post.receives.reserve(receives.size());
  for (auto const& [rank, values] : sends)
    post.sends.push_back({rank_, rank, std::as_bytes(values)});
  for (auto const& [rank, values] : receives)
    post.receives.push_back({rank, rank_, std::as_writable_bytes(values)});
  deliver(post);
}

void Communicator::fail_together(std::function<void()> const& local_work) const {
  if (size_ == 1) {
    local_work();
    return;
  }
  Bytes report;
  try {
    local_work();
  } catch (...) {
    std::string const packed = current_error().pack();
    append_list(report, std::span(packed));
  }
  if (!any(!report.empty())) return;
  for (Bytes const& failure : all_gather(report)) {
    if (failure.empty()) continue;
    auto const packed = ByteReader(failure).read_list<char>();
    throw JointError(Error::unpack({packed.begin(), packed.end()}));
  }
}

void Communicator::fail_together_or_end_job(std::function<void()> const& work) const {
  try {
    work();
  } catch (JointError const&) {
    throw;
  } catch (...) {
    if (!ranks_ || size_ == 1) throw;
    end_job(*ranks_, current_error());
  }
}

void end_job(boost::mpi::communicator const& ranks, Error const& error) {
  // MPI_Abort takes locks and memory, so it can hang in a process that is damaged.
  constexpr unsigned seconds_to_abort = 10;
  std::signal(SIGALRM, SIG_DFL);
  alarm(seconds_to_abort);
  std::cerr << concat("doppio: rank ", ranks.rank(), " cannot go on: ", error.what(), '\n');
  MPI_Abort(ranks, EXIT_FAILURE);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace doppio
