#pragma once

#include "base/error.hpp"

#include <boost/mpi/communicator.hpp>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace doppio::script {

/// The line between the root and the ranks that serve it. It has a communicator of its own, so
/// it stays usable whatever a failed call has left unfinished on that of the simulations.
class Channel {
 public:
  explicit Channel(boost::mpi::communicator const& ranks);

  /// The root sends and all others receive. A rank that waits long for a message sleeps.
  void send(std::string_view message);
  std::string receive();

  /// Raw memory, whose size the receivers know.
  void send_buffer(void const* data, std::size_t size);
  void receive_buffer(void* data, std::size_t size);

  /// Ends a collective call: every rank gets the error of the lowest rank that has one. If the
  /// others do not join a failed rank soon, they are stuck waiting for it inside the call, and it
  /// aborts the job.
  std::optional<Error> agree(std::optional<Error> const& own);

  /// Ends the job on all ranks, for an error that they cannot recover from together.
  [[noreturn]] void abort(Error const& error) const;

 private:
  boost::mpi::communicator ranks_;
};

}  // namespace doppio::script
