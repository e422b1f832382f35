#include "engine/crowding.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace doppio {
namespace {

struct Point {
  Vec3d position;
  ParticleId id;
  int type;
  bool is_owned;
};

/// Some of the `total` first of the owned particles and the ghosts. An irrational `stride` falls in
/// with no pattern in their order. At the limit, two samples have some hundred pairs in range.
std::vector<Point> sample(PlannedList const& list, std::size_t total, double stride) {
  auto const size = static_cast<double>(total);
  std::vector<Point> points(std::max<std::size_t>(64, std::lround(std::sqrt(size) / 4)));
  double place = 0;
  for (Point& point : points) {
    place = std::fmod(place + stride, 1);
    auto i = static_cast<std::size_t>(place * size);
    bool const is_owned = list.halo == nullptr || i < list.owned.size();
    Particles const& particles = is_owned ? list.owned : *list.halo;
    if (!is_owned) i -= list.owned.size();
    point = {particles.read(column::position).vector(i), particles.read(column::id)(i),
             particles.read(column::type).value_or(i, 0), is_owned};
  }
  return points;
}

struct Estimate {
  double neighbours = 0;
  double bytes = 0;
  Point first{}, second{};  // a pair in range
};

Estimate estimate(PlannedList const& list, Box const& box) {
  std::size_t const total = list.owned.size() + (list.halo != nullptr ? list.halo->size() : 0);
  Estimate found;
  if (list.owned.size() == 0 || total <= limits::neighbours) return found;

  auto const centres = sample(list, list.owned.size(), 0.6180339887498949);
  auto const partners = sample(list, total, 0.4142135623730950);
  double const weight =
      static_cast<double>(total) / static_cast<double>(centres.size() * partners.size());
  double const hit_bytes = weight * static_cast<double>(list.owned.size()) * list.bytes_per_pair;
  for (Point const& centre : centres) {
    for (Point const& partner : partners) {
      double const cutoff = list.cutoff(centre.type, partner.type);
      Vec3d separation = centre.position - partner.position;
      if (list.halo == nullptr) separation = box.minimum_image(separation);
      double const range = cutoff + list.skin;
      if (cutoff == 0 || norm2(separation) >= range * range || centre.id == partner.id) continue;
      found.neighbours += weight;
      found.bytes += partner.is_owned ? hit_bytes / 2 : hit_bytes;  // two owned ones meet twice
      found.first = centre;
      found.second = partner;
    }
  }
  return found;
}

}  // namespace

void Crowd::check(std::uint64_t step) const {
  if (bytes <= limits::bytes_of_crowded_list) return;
  fail(ErrorKind::simulation, "step ", step, ": particles such as ", first, " and ", second,
       " have about ", std::llround(neighbours), " neighbours each within the cutoff ", cutoff,
       " and the skin ", skin, ", whose list would take ", std::llround(bytes / 1e9),
       " GB; the system may have collapsed, or the cutoff or the skin may be too long");
}

void check_crowding(PlannedList const& list, State const& state, Communicator const& ranks) {
  Estimate const own = estimate(list, *state.box);
  bool const is_crowded = own.neighbours > limits::neighbours;
  // The cuts between the bricks move into a clump, so all ranks and threads share its list.
  double bytes = is_crowded ? own.bytes : 0;
  ranks.sum(std::span(&bytes, 1));
  if (bytes <= limits::bytes_of_crowded_list) return;
  ranks.fail_together([&] {
    if (!is_crowded) return;
    Crowd const crowd{.first = own.first.id,
                      .second = own.second.id,
                      .neighbours = own.neighbours,
                      .bytes = bytes,
                      .cutoff = list.cutoff(own.first.type, own.second.type),
                      .skin = list.skin};
    crowd.check(state.clock->step);
  });
}

}  // namespace doppio
