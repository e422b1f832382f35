#pragma once

#include "cuda/courier.hpp"
#include "cuda/device_state.hpp"
#include "cuda/roster.hpp"
#include "gpu/buffer.hpp"
#include "parallel/communicator.hpp"
#include "state/state.hpp"

#include <cstddef>
#include <optional>
#include <span>

namespace doppio::cuda {

/// One rank's share of a system that several devices run: the particles in its brick, which it
/// *owns*, and ghosts of all that they interact with. Both are its *members*.
///
/// Each owner works out the whole force on its particles, so no force is sent back. Ghosts are not
/// shifted, because the kernels take the minimum image anyway. Methods that move data are
/// collective.
class Domain {
 public:
  Domain(Communicator const& ranks, Launcher const& launcher);

  /// Takes memory.
  void lay_out(Roster const& roster, Components const& luggage);
  /// Ghosts are the particles within `reach` of the brick, and those that bonds or virtual sites
  /// link to its own.
  DomainView view(State const& state, double reach) const;

  /// Makes each rank the owner of its own homes, with the values that the columns by home have.
  void start_at_home(Roster const& roster);
  /// Hands the particles to their owners, chooses new ghosts, and fills one side of the sorted
  /// columns with the members, yet to be sorted. Sets `state.size`.
  ///
  /// If any rank meets a particle for which its Roster does not provide, all return false, and the
  /// particles are as after `report_home`.
  [[nodiscard]] bool redistribute(DeviceState& state, Step now, int side);
  /// Leaves each particle's present values in the columns by home of the rank that has it on the
  /// host, which can then fetch them without the help of others.
  void report_home(DeviceState const& state, int side);

  /// The two halves of an update of the ghosts. The device must finish the first before the second
  /// is called, and may work on interior particles during it.
  void pack_halo(DeviceState const& state, Step now) const;
  void deliver_halo(DeviceState const& state, Step now);
  /// Copies these components of the ghosts from their owners.
  void share(DeviceState const& state, Components const& components);

  std::size_t ghosts() const { return halo_.traffic.total_received(); }
  std::size_t peers() const { return halo_.traffic.ranks.size(); }
  bool bypasses_host() const { return courier_.bypasses_host(); }

 private:
  std::span<Index const> owned() const { return {members_.data(), owned_}; }
  bool migrate(DeviceState const& state, Step now);
  bool fetch_ghosts(DeviceState const& state);
  /// Delivers, and lists the arrivals after the first `members`. Returns whether all ranks know
  /// theirs.
  bool admit(DeviceState const& state, Consignment const& consignment, Record record,
             std::size_t members);
  void send_home(DeviceState const& state);

  Communicator ranks_;
  Launcher const& launcher_;
  Courier courier_;
  Circle everyone_, peers_;  ///< steps and list builds make do with the peers

  gpu::Buffer<Index> first_homes_;
  gpu::Buffer<char> is_resident_, is_peer_;
  gpu::Buffer<NamedHome> by_id_;
  std::optional<Revision> named_at_;
  bool has_links_ = false;
  gpu::Buffer<int> owners_, has_stranger_;
  gpu::Buffer<Role> roles_;
  gpu::Buffer<Index> members_;  ///< their homes, the owned ones first
  std::size_t owned_ = 0;
  bool is_at_home_ = true;
  Consignment halo_, travellers_;
};

}  // namespace doppio::cuda
