#include "cuda/domain.hpp"

#include "cuda/kernels/exchange.hpp"

namespace doppio::cuda {

Domain::Domain(Communicator const& ranks, Launcher const& launcher)
    : rank_(ranks.rank()), launcher_(launcher), courier_(ranks, launcher) {}

void Domain::lay_out(Roster const& roster, Components const& luggage) {
  courier_.set_luggage(luggage);
  // One more than needed, since a null table stands for a single rank.
  std::size_t const size = roster.everyone().size() + 1;
  first_homes_.assign(roster.first_homes(), launcher_.stream);
  owners_.assign_zeros(size, launcher_.stream);
  roles_.resize(size);
  members_.resize(size);
}

DomainView Domain::view(State const& state, double reach) const {
  Vec3i const shape = state.list_settings->rank_grid;
  Vec3d const edges = state.box->edges;
  return {.rank = rank_,
          .ranks = shape.x * shape.y * shape.z,
          .shape = shape,
          .per_width = {shape.x / edges.x, shape.y / edges.y, shape.z / edges.z},
          .reach = reach,
          .first_homes = first_homes_.data(),
          .owner = owners_.data(),
          .role = roles_.data()};
}

void Domain::start_at_home(Roster const& roster) {
  Index const first = roster.first_own_home();
  Index const count = roster.first_homes()[rank_ + 1] - first;
  launch_count_up(launcher_, first, count, members_.data());
  owned_ = count;
  is_at_home_ = true;
}

void Domain::redistribute(DeviceState& state, Step now, int side) {
  if (!is_at_home_) launch_unsort(launcher_, state, side);
  migrate(state, now);
  is_at_home_ = false;

  courier_.select(state, owned(), Audience::halo, halo_);
  courier_.deliver(state, halo_, Record::ghost, members_.data() + owned_);
  state.size = static_cast<Index>(owned_ + ghosts());
  launch_assemble(launcher_, state, side, members_.data());
}

void Domain::migrate(DeviceState const& state, Step now) {
  launch_find_owners(launcher_, state, now, owned());
  courier_.select(state, owned(), Audience::owner, travellers_);
  auto const staying = travellers_.staying();
  launcher_.stream.copy(members_.data(), staying.data(), staying.size_bytes());
  courier_.deliver(state, travellers_, Record::whole, members_.data() + staying.size());
  owned_ = staying.size() + travellers_.traffic.total_received();

  // A bond may have any length, so any rank may need to know where a particle is now.
  if (!state.has_links()) return;
  auto const newcomers = owned().subspan(is_at_home_ ? 0 : staying.size());
  courier_.select(state, newcomers, Audience::other_ranks, travellers_);
  courier_.deliver(state, travellers_, Record::owner, nullptr);
}

void Domain::report_home(DeviceState const& state, int side) {
  launch_unsort(launcher_, state, side);
  courier_.select(state, owned(), Audience::home, travellers_);
  courier_.deliver(state, travellers_, Record::whole, nullptr);
}

void Domain::pack_halo(DeviceState const& state, Step now) const {
  launch_pack_halo(launcher_, state, now, halo_.leaving(), courier_.outgoing());
}

void Domain::deliver_halo(DeviceState const& state, Step now) {
  courier_.transmit(halo_.traffic, 3);
  launch_unpack_halo(launcher_, state, now, courier_.incoming(),
                     {members_.data() + owned_, ghosts()});
}

void Domain::share(DeviceState const& state, Components const& components) {
  if (components.count == 0) return;
  launcher_.stream.wait();  // for whatever still reads the buffers
  courier_.make_room_for(halo_.traffic, components.count);
  launch_pack_components(launcher_, state, components, halo_.leaving(), courier_.outgoing());
  launcher_.stream.wait();
  courier_.transmit(halo_.traffic, components.count);
  launch_unpack_components(launcher_, state, components, courier_.incoming(),
                           {members_.data() + owned_, ghosts()});
}

}  // namespace doppio::cuda
