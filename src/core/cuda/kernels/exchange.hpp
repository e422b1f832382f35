#pragma once

// The kernels that move particles between ranks. Lists of particles are homes in device memory.

#include "cuda/device_state.hpp"
#include "cuda/kernels/kernels.hpp"

#include <cstddef>
#include <cstdint>
#include <span>

namespace doppio::cuda {

/// The ranks of a Circle that a particle goes to.
enum class Audience : std::uint8_t {
  owner,  ///< which may be this one
  home,   ///< the other rank that has it on the host
  halo,   ///< the other ranks that need it as a ghost
  all,    ///< but this one
};

/// What travels of a particle: this many doubles of id, owner, position, velocity, force, image.
enum class Record : std::uint8_t { owner = 2, ghost = 5, whole = 14 };

/// Some components of columns, each an array in device memory.
struct Components {
  struct Item {
    void* data;
    bool is_real;    ///< else a 32-bit integer
    bool is_sorted;  ///< else by home
  };
  Item items[16 + limits::species];
  int count;
};

struct Selection {
  using Cursor = unsigned long long;  ///< as CUDA's atomics take it

  Audience audience;
  int const* ranks;  ///< of a Circle
  int turns;
  Cursor* cursors;  ///< into `chosen`, by turn
  Index* chosen;    ///< if null, the cursors only count
};

/// Where the particles of a message are listed.
struct Arrivals {
  Index* homes = nullptr;
  /// Unless it is null, it is set if one is not known, or `are_to_be_owned` and is no resident.
  int* has_stranger = nullptr;
  bool are_to_be_owned = false;
};

/// The order within a turn differs from run to run. It changes no result, as the sort goes by id.
void launch_select(Launcher const& launcher, DeviceState const& state,
                   std::span<Index const> candidates, Selection const& selection);

/// From and to the columns by home. A whole Record is followed by the `luggage`.
void launch_pack(Launcher const& launcher, DeviceState const& state, std::span<Index const> homes,
                 int width, Components const& luggage, double* message);
void launch_unpack(Launcher const& launcher, DeviceState const& state, double const* message,
                   std::size_t count, int width, Components const& luggage,
                   Arrivals const& arrivals);

/// From and to the sorted positions.
void launch_pack_halo(Launcher const& launcher, DeviceState const& state, Step now,
                      std::span<Index const> homes, double* message);
void launch_unpack_halo(Launcher const& launcher, DeviceState const& state, Step now,
                        double const* message, std::span<Index const> homes);

/// The same for other components.
void launch_pack_components(Launcher const& launcher, DeviceState const& state,
                            Components const& components, std::span<Index const> homes,
                            double* message);
void launch_unpack_components(Launcher const& launcher, DeviceState const& state,
                              Components const& components, double const* message,
                              std::span<Index const> homes);

/// Folds the positions by home, and enters the ranks in whose bricks they lie. One that stays and
/// is no resident is a stranger. So is one that cannot leave, since they travel only `among_peers`.
void launch_find_owners(Launcher const& launcher, DeviceState const& state, Step now,
                        std::span<Index const> homes, bool among_peers, int* has_stranger);
/// One that a rank needs as a ghost is a stranger unless that rank is a peer.
void launch_find_needs_beyond_peers(Launcher const& launcher, DeviceState const& state,
                                    std::span<Index const> homes, int* has_stranger);

/// Follows a build of the lists.
void launch_assign_roles(Launcher const& launcher, DeviceState const& state);

}  // namespace doppio::cuda
