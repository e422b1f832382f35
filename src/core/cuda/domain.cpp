#include "cuda/domain.hpp"

#include "cuda/kernels/exchange.hpp"

#include <algorithm>
#include <vector>

namespace doppio::cuda {
namespace {

std::vector<NamedHome> named_homes(Particles const& known) {
  auto const id = known.read(column::id);
  std::vector<NamedHome> homes(known.size());
  for (Index home = 0; home < std::ssize(homes); ++home) homes[home] = {id(home), home};
  std::ranges::sort(homes, {}, &NamedHome::id);
  return homes;
}

}  // namespace

Domain::Domain(Communicator const& ranks, Launcher const& launcher)
    : ranks_(ranks), launcher_(launcher), courier_(ranks, launcher) {}

void Domain::lay_out(Roster const& roster, Components const& luggage) {
  courier_.set_luggage(luggage);
  // One more than needed, since a null table stands for a single rank.
  std::size_t const size = roster.known().size() + 1;
  first_homes_.assign(roster.first_homes(), launcher_.stream);
  is_resident_.assign(roster.is_resident(), launcher_.stream);
  is_peer_.assign(roster.is_peer(), launcher_.stream);
  std::vector<int> others = ranks_.others();
  everyone_.assign(others, ranks_.rank(), launcher_.stream);
  std::erase_if(others, [&](int rank) { return roster.is_peer()[rank] == 0; });
  peers_.assign(others, ranks_.rank(), launcher_.stream);
  has_links_ = roster.has_links();
  if (Revision const ids = roster.known().revision(column::id.id); named_at_ != ids) {
    named_at_.reset();
    by_id_.assign(named_homes(roster.known()), launcher_.stream);
    named_at_ = ids;
  }
  owners_.assign_zeros(size, launcher_.stream);
  roles_.resize(size);
  members_.resize(size);
}

DomainView Domain::view(State const& state, double reach) const {
  Vec3i const shape = state.list_settings->rank_grid;
  Vec3d const edges = state.box->edges;
  return {.rank = ranks_.rank(),
          .ranks = shape.x * shape.y * shape.z,
          .shape = shape,
          .per_width = {shape.x / edges.x, shape.y / edges.y, shape.z / edges.z},
          .reach = reach,
          .first_homes = first_homes_.data(),
          .is_resident = is_resident_.data(),
          .is_peer = is_peer_.data(),
          .by_id = by_id_.data(),
          .owner = owners_.data(),
          .role = roles_.data()};
}

void Domain::start_at_home(Roster const& roster) {
  Index const first = roster.first_own_home();
  Index const count = roster.first_homes()[ranks_.rank() + 1] - first;
  launch_count_up(launcher_, first, count, members_.data());
  owned_ = count;
  is_at_home_ = true;
}

bool Domain::redistribute(DeviceState& state, Step now, int side) {
  if (!is_at_home_) launch_unsort(launcher_, state, side);
  has_stranger_.assign_zeros(1, launcher_.stream);
  is_at_home_ = !migrate(state, now) || !fetch_ghosts(state);
  if (is_at_home_) {
    send_home(state);
    return false;
  }
  state.size = static_cast<Index>(owned_ + ghosts());
  launch_assemble(launcher_, state, side, members_.data());
  return true;
}

bool Domain::admit(DeviceState const& state, Consignment const& consignment, Record record,
                   std::size_t members) {
  bool const fit = members + consignment.traffic.total_received() < members_.size();
  courier_.deliver(state, consignment, record,
                   {.homes = fit ? members_.data() + members : nullptr,
                    .has_stranger = has_stranger_.data(),
                    .are_to_be_owned = record == Record::whole});
  return !ranks_.any(gpu::fetched(has_stranger_.data(), 1, launcher_.stream).front() != 0);
}

bool Domain::migrate(DeviceState const& state, Step now) {
  auto const set_members = [&](std::span<Index const> homes) {
    launcher_.stream.copy(members_.data(), homes.data(), homes.size_bytes());
  };
  // The host may have a particle on any rank.
  launch_find_owners(launcher_, state, now, owned(), !is_at_home_, has_stranger_.data());
  courier_.select(state, owned(), is_at_home_ ? everyone_ : peers_, Audience::owner, travellers_);
  auto const staying = travellers_.staying();
  set_members(staying);
  if (!admit(state, travellers_, Record::whole, staying.size())) {
    set_members({travellers_.homes.data(), owned_});  // their values are still here
    return false;
  }
  owned_ = staying.size() + travellers_.traffic.total_received();

  // The owner of a particle chooses who gets it as a ghost, by the owners of its partners.
  if (!has_links_) return true;
  auto const newcomers = owned().subspan(is_at_home_ ? 0 : staying.size());
  courier_.select(state, newcomers, peers_, Audience::all, travellers_);
  courier_.deliver(state, travellers_, Record::owner);
  return true;
}

bool Domain::fetch_ghosts(DeviceState const& state) {
  launch_find_needs_beyond_peers(launcher_, state, owned(), has_stranger_.data());
  courier_.select(state, owned(), peers_, Audience::halo, halo_);
  return admit(state, halo_, Record::ghost, owned_);
}

void Domain::report_home(DeviceState const& state, int side) {
  if (is_at_home_) return;
  launch_unsort(launcher_, state, side);
  send_home(state);
}

void Domain::send_home(DeviceState const& state) {
  courier_.select(state, owned(), everyone_, Audience::home, travellers_);
  courier_.deliver(state, travellers_, Record::whole);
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
