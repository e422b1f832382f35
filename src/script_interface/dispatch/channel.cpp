#include "script_interface/dispatch/channel.hpp"

#include "parallel/communicator.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <boost/mpi/collectives/broadcast.hpp>
#include <boost/serialization/string.hpp>
#include <chrono>
#include <cstdint>
#include <thread>

namespace doppio::script {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int root = 0;
constexpr Clock::duration patience_after_failure = 10s;

/// The start of a message. Most messages fit, and so take a single broadcast.
struct Packet {
  std::uint64_t size = 0;
  std::array<char, 248> head{};
};

/// Waits for `request`, at most for `limit`, and tells whether it is done.
///
/// MPI's own wait spins, which would burn a core per rank while the script plots or sleeps. This
/// spins for the pause between two calls of a loop, and then sleeps for a small part of the time
/// already waited, which bounds the delay that it adds.
bool wait_for(MPI_Request& request, Clock::duration limit = Clock::duration::max()) {
  auto const start = Clock::now();
  while (true) {
    int done = 0;
    BOOST_MPI_CHECK_RESULT(MPI_Test, (&request, &done, MPI_STATUS_IGNORE));
    if (done != 0) return true;
    auto const waited = Clock::now() - start;
    if (waited > limit) return false;
    if (waited > 2ms) std::this_thread::sleep_for(std::min<Clock::duration>(waited / 32, 5ms));
  }
}

// Boost.MPI has no non-blocking collectives. The static analyser does not see that wait_for
// completes a request.
// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)
void broadcast_packet(Packet& packet, MPI_Comm ranks) {
  MPI_Request request = MPI_REQUEST_NULL;
  BOOST_MPI_CHECK_RESULT(MPI_Ibcast, (&packet, sizeof packet, MPI_BYTE, root, ranks, &request));
  wait_for(request);
}

/// Replaces `number` with its minimum over the ranks, unless that takes longer than `limit`.
bool reduce_to_minimum(int& number, MPI_Comm ranks, Clock::duration limit) {
  MPI_Request request = MPI_REQUEST_NULL;
  BOOST_MPI_CHECK_RESULT(MPI_Iallreduce,
                         (MPI_IN_PLACE, &number, 1, MPI_INT, MPI_MIN, ranks, &request));
  return wait_for(request, limit);
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

}  // namespace

Channel::Channel(boost::mpi::communicator const& ranks)
    : ranks_(ranks, boost::mpi::comm_duplicate) {}

void Channel::send(std::string_view message) {
  Packet packet{.size = message.size()};
  message.remove_prefix(message.copy(packet.head.data(), packet.head.size()));
  broadcast_packet(packet, ranks_);
  send_buffer(message.data(), message.size());
}

std::string Channel::receive() {
  Packet packet;
  broadcast_packet(packet, ranks_);
  std::size_t const in_head = std::min<std::size_t>(packet.size, packet.head.size());
  std::string message(packet.head.data(), in_head);
  message.resize(packet.size);
  receive_buffer(message.data() + in_head, message.size() - in_head);
  return message;
}

void Channel::send_buffer(void const* data, std::size_t size) {
  // A broadcast only reads the buffer of its root.
  receive_buffer(const_cast<void*>(data), size);  // NOLINT(cppcoreguidelines-pro-type-const-cast)
}

void Channel::receive_buffer(void* data, std::size_t size) {
  constexpr std::size_t longest = std::size_t{1} << 30U;  // MPI counts in ints
  for (std::size_t done = 0; done < size; done += longest) {
    auto const count = static_cast<int>(std::min(longest, size - done));
    boost::mpi::broadcast(ranks_, static_cast<char*>(data) + done, count, root);
  }
}

std::optional<Error> Channel::agree(std::optional<Error> const& own) {
  int first_failed = own ? ranks_.rank() : ranks_.size();
  if (!own) {
    reduce_to_minimum(first_failed, ranks_, Clock::duration::max());
  } else if (!reduce_to_minimum(first_failed, ranks_, patience_after_failure)) {
    abort(*own);
  }
  if (first_failed == ranks_.size()) return std::nullopt;

  std::string packed = own ? own->pack() : "";
  boost::mpi::broadcast(ranks_, packed, first_failed);
  return Error::unpack(packed);
}

void Channel::abort(Error const& error) const { end_job(ranks_, error); }

}  // namespace doppio::script
