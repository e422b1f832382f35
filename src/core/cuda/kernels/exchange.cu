#include "cuda/kernels/exchange.hpp"

#include "cuda/kernels/bricks.cuh"
#include "cuda/kernels/launch.cuh"
#include "cuda/kernels/sort.cuh"

#include <limits>

namespace doppio::cuda {
namespace {

/// A bit for each of the `turns` ranks, which are at most 32: whether the particle goes there.
__device__ unsigned destinations(DeviceState const& state, Audience audience, Index home,
                                 int const* ranks, int turns) {
  DomainView const& domain = state.domain;
  unsigned bits = 0;
  auto const send_where = [&](auto is_meant) {
    for (int turn = 0; turn < turns; ++turn) bits |= unsigned{is_meant(ranks[turn])} << turn;
  };
  if (audience == Audience::halo) {
    any_rank_in_need(state, home, [&](int needy) {
      send_where([&](int rank) { return rank == needy; });
      return false;  // the walk goes on
    });
  } else {
    send_where([&](int rank) {
      if (audience == Audience::owner) return domain.owner[home] == rank;
      if (rank == domain.rank) return false;
      return audience == Audience::all ||
             (domain.first_homes[rank] <= home && home < domain.first_homes[rank + 1]);
    });
  }
  return bits;
}

__device__ Index home_of(DomainView const& domain, ParticleId id) {
  for (Index low = 0, high = domain.first_homes[domain.ranks]; low < high;) {
    Index const middle = low + (high - low) / 2;
    NamedHome const entry = domain.by_id[middle];
    if (entry.id == id) return entry.home;
    if (entry.id < id) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return not_found;
}

__global__ void select(__grid_constant__ DeviceState const state, Index const* candidates,
                       std::size_t count, Selection selection) {
  wait_for_previous_kernel();
  Index const home = thread_index() < count ? candidates[thread_index()] : not_found;
  unsigned const lane = threadIdx.x % warp_size;
  constexpr int at_once = std::numeric_limits<unsigned>::digits;
  unsigned bits = 0;
  for (int turn = 0; turn < selection.turns; ++turn, bits >>= 1) {
    if (turn % at_once == 0 && home != not_found) {
      bits = destinations(state, selection.audience, home, selection.ranks + turn,
                          min(at_once, selection.turns - turn));
    }
    bool const goes = (bits & 1) != 0;
    unsigned const lanes = __ballot_sync(whole_warp, goes);
    if (lanes == 0) continue;
    Selection::Cursor first = 0;
    if (lane == 0) first = atomicAdd(selection.cursors + turn, __popc(lanes));
    first = __shfl_sync(whole_warp, first, 0);
    if (goes && selection.chosen != nullptr) {
      selection.chosen[first + __popc(lanes & ((1U << lane) - 1))] = home;
    }
  }
}

/// A thread for each number of a message, so that whole cache lines cross the bus.
struct Place {
  __device__ explicit Place(int width)
      : number(std::size_t{blockIdx.x} * blockDim.x + threadIdx.x),
        particle(number / width),
        field(static_cast<int>(number % width)) {}

  std::size_t number, particle;
  int field;
};

template <class Visit>
__device__ void visit_item(DeviceState const& state, Components::Item const& item, Index home,
                           Visit visit) {
  Index const row = item.is_sorted ? state.sort.sorted_index[home] : home;
  if (item.is_real) return visit(static_cast<double*>(item.data)[row]);
  visit(static_cast<std::int32_t*>(item.data)[row]);
}

/// Calls `visit` with a reference to a field of a Record, apart from the first, which is the id.
template <class Visit>
__device__ void visit_field(DeviceState const& state, Components const& luggage, Index home,
                            int field, Visit visit) {
  HomeColumns const& columns = state.columns;
  int const axis = (field - 2) % 3;
  if (field < 2) return visit(state.domain.owner[home]);
  if (field < 5) return visit(columns.position(home, axis));
  if (field < 8) return visit(columns.velocity(home, axis));
  if (field < 11) return visit(columns.force(home, axis));
  constexpr auto whole = static_cast<int>(Record::whole);
  if (field < whole) return visit(columns.image(home, axis));
  visit_item(state, luggage.items[field - whole], home, visit);
}

__global__ void pack(__grid_constant__ DeviceState const state, Index const* homes,
                     std::size_t count, int width, __grid_constant__ Components const luggage,
                     double* message) {
  wait_for_previous_kernel();
  Place const place(width);
  if (place.particle >= count) return;
  Index const home = homes[place.particle];
  double value = state.columns.id(home);
  if (place.field > 0)
    visit_field(state, luggage, home, place.field, [&](auto field) { value = field; });
  message[place.number] = value;
}

__global__ void unpack(__grid_constant__ DeviceState const state, double const* message,
                       std::size_t count, int width, __grid_constant__ Components const luggage,
                       Arrivals arrivals) {
  wait_for_previous_kernel();
  Place const place(width);
  if (place.particle >= count) return;
  Index const home =
      home_of(state.domain, static_cast<ParticleId>(message[place.particle * width]));
  if (home == not_found || (arrivals.are_to_be_owned && state.domain.is_resident[home] == 0)) {
    if (arrivals.has_stranger != nullptr) *arrivals.has_stranger = 1;
    return;
  }
  if (place.field > 0) {
    visit_field(state, luggage, home, place.field,
                [&]<class T>(T& field) { field = static_cast<T>(message[place.number]); });
  } else if (arrivals.homes != nullptr) {
    arrivals.homes[place.particle] = home;
  }
}

__global__ void pack_halo(__grid_constant__ DeviceState const state, Step now, Index const* homes,
                          std::size_t count, double* message) {
  wait_for_previous_kernel();
  Place const place(3);
  if (place.particle >= count) return;
  Index const i = state.sort.sorted_index[homes[place.particle]];
  message[place.number] = state.sorted.position[state.control->side(now)](i, place.field);
}

__global__ void unpack_halo(__grid_constant__ DeviceState const state, Step now,
                            double const* message, Index const* homes, std::size_t count) {
  wait_for_previous_kernel();
  Place const place(3);
  if (place.particle >= count) return;
  Index const home = homes[place.particle];
  Index const i = state.sort.sorted_index[home];
  int const side = state.control->side(now);
  int const axis = place.field;
  double const coordinate = state.sorted.position[side](i, axis) = message[place.number];
  uint4& compact = state.lists.compact[side][i];
  unsigned& counts = axis == 0 ? compact.x : axis == 1 ? compact.y : compact.z;
  counts = to_counts(coordinate, state.layout.lattice.per_period[axis]);
  if (axis == 0) compact.w = class_of(state, home);
}

__global__ void pack_components(__grid_constant__ DeviceState const state,
                                __grid_constant__ Components const components, Index const* homes,
                                std::size_t count, double* message) {
  wait_for_previous_kernel();
  Place const place(components.count);
  if (place.particle >= count) return;
  visit_item(state, components.items[place.field], homes[place.particle],
             [&](auto value) { message[place.number] = value; });
}

__global__ void unpack_components(__grid_constant__ DeviceState const state,
                                  __grid_constant__ Components const components,
                                  double const* message, Index const* homes, std::size_t count) {
  wait_for_previous_kernel();
  Place const place(components.count);
  if (place.particle >= count) return;
  visit_item(state, components.items[place.field], homes[place.particle],
             [&]<class T>(T& value) { value = static_cast<T>(message[place.number]); });
}

__global__ void find_owners(__grid_constant__ DeviceState const state, Step now, Index const* homes,
                            std::size_t count, bool among_peers, int* has_stranger) {
  wait_for_previous_kernel();
  if (thread_index() >= count) return;
  DomainView const& domain = state.domain;
  Index const home = homes[thread_index()];
  int const owner = owner_at(state, fold(state, now, state.columns.position, home, home));
  bool const is_strange = owner == domain.rank ? domain.is_resident[home] == 0
                                               : among_peers && domain.is_peer[owner] == 0;
  domain.owner[home] = is_strange ? domain.rank : owner;
  if (is_strange) *has_stranger = 1;
}

__global__ void find_needs_beyond_peers(__grid_constant__ DeviceState const state,
                                        Index const* homes, std::size_t count, int* has_stranger) {
  wait_for_previous_kernel();
  if (thread_index() >= count) return;
  auto const is_no_peer = [&](int rank) { return state.domain.is_peer[rank] == 0; };
  if (any_rank_in_need(state, homes[thread_index()], is_no_peer)) *has_stranger = 1;
}

/// The owned particles of a warp share their role, so that each warp runs once per step.
__global__ void assign_roles(__grid_constant__ DeviceState const state) {
  wait_for_previous_kernel();
  unsigned const i = thread_index();
  bool const owned = i < state.size && state.domain.owns(state.sorted.home[i]);
  bool const needed =
      owned && any_rank_in_need(state, state.sorted.home[i], [](int /*rank*/) { return true; });
  Role const role = __any_sync(whole_warp, needed) ? Role::boundary : Role::interior;
  if (i < state.size) state.domain.role[i] = owned ? role : Role::ghost;
}

}  // namespace

void launch_select(Launcher const& launcher, DeviceState const& state,
                   std::span<Index const> candidates, Selection const& selection) {
  launch(launcher, {blocks_for(candidates.size())}, select, state, candidates.data(),
         candidates.size(), selection);
}

void launch_pack(Launcher const& launcher, DeviceState const& state, std::span<Index const> homes,
                 int width, Components const& luggage, double* message) {
  launch(launcher, {blocks_for(homes.size() * width)}, pack, state, homes.data(), homes.size(),
         width, luggage, message);
}

void launch_unpack(Launcher const& launcher, DeviceState const& state, double const* message,
                   std::size_t count, int width, Components const& luggage,
                   Arrivals const& arrivals) {
  launch(launcher, {blocks_for(count * width)}, unpack, state, message, count, width, luggage,
         arrivals);
}

void launch_pack_halo(Launcher const& launcher, DeviceState const& state, Step now,
                      std::span<Index const> homes, double* message) {
  launch(launcher, {blocks_for(3 * homes.size())}, pack_halo, state, now, homes.data(),
         homes.size(), message);
}

void launch_unpack_halo(Launcher const& launcher, DeviceState const& state, Step now,
                        double const* message, std::span<Index const> homes) {
  launch(launcher, {blocks_for(3 * homes.size())}, unpack_halo, state, now, message, homes.data(),
         homes.size());
}

void launch_pack_components(Launcher const& launcher, DeviceState const& state,
                            Components const& components, std::span<Index const> homes,
                            double* message) {
  launch(launcher, {blocks_for(components.count * homes.size())}, pack_components, state,
         components, homes.data(), homes.size(), message);
}

void launch_unpack_components(Launcher const& launcher, DeviceState const& state,
                              Components const& components, double const* message,
                              std::span<Index const> homes) {
  launch(launcher, {blocks_for(components.count * homes.size())}, unpack_components, state,
         components, message, homes.data(), homes.size());
}

void launch_find_owners(Launcher const& launcher, DeviceState const& state, Step now,
                        std::span<Index const> homes, bool among_peers, int* has_stranger) {
  launch(launcher, {blocks_for(homes.size())}, find_owners, state, now, homes.data(), homes.size(),
         among_peers, has_stranger);
}

void launch_find_needs_beyond_peers(Launcher const& launcher, DeviceState const& state,
                                    std::span<Index const> homes, int* has_stranger) {
  launch(launcher, {blocks_for(homes.size())}, find_needs_beyond_peers, state, homes.data(),
         homes.size(), has_stranger);
}

void launch_assign_roles(Launcher const& launcher, DeviceState const& state) {
  launch(launcher, {blocks_for(state.size)}, assign_roles, state);
}

}  // namespace doppio::cuda
