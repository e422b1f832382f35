#include "engine/crowding.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace doppio {
namespace {

// A list is refused if it passes both.
constexpr double most_neighbours = 10'000;  // of a particle, on average
constexpr double most_bytes = 0x1p31;

struct Point {
  Vec3d position;
  ParticleId id;
  int type;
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
             particles.read(column::type).value_or(i, 0)};
  }
  return points;
}

}  // namespace

void check_crowding(PlannedList const& list, State const& state) {
  std::size_t const total = list.owned.size() + (list.halo != nullptr ? list.halo->size() : 0);
  double const bytes_per_neighbour =
      0.5 * static_cast<double>(list.owned.size()) * list.bytes_per_pair;
  auto const is_too_many = [&](double neighbours) {
    return neighbours > most_neighbours && neighbours * bytes_per_neighbour > most_bytes;
  };
  if (!is_too_many(static_cast<double>(total))) return;

  auto const centres = sample(list, list.owned.size(), 0.6180339887498949);
  auto const partners = sample(list, total, 0.4142135623730950);
  std::int64_t hits = 0;
  Point const* first = nullptr;
  Point const* second = nullptr;
  for (Point const& centre : centres) {
    for (Point const& partner : partners) {
      double const cutoff = list.cutoff(centre.type, partner.type);
      Vec3d separation = centre.position - partner.position;
      if (list.halo == nullptr) separation = state.box->minimum_image(separation);
      double const range = cutoff + list.skin;
      if (cutoff == 0 || norm2(separation) >= range * range || centre.id == partner.id) continue;
      ++hits;
      first = &centre;
      second = &partner;
    }
  }
  double const neighbours = static_cast<double>(total) * static_cast<double>(hits) /
                            static_cast<double>(centres.size() * partners.size());
  if (first == nullptr || !is_too_many(neighbours)) return;
  fail(ErrorKind::simulation, "step ", state.clock->step, ": particles such as ", first->id,
       " and ", second->id, " have about ", std::llround(neighbours),
       " neighbours each within the cutoff ", list.cutoff(first->type, second->type),
       " and the skin ", list.skin, ", whose list would take ",
       std::llround(neighbours * bytes_per_neighbour / 1e9),
       " GB; the system may have collapsed, or the cutoff or the skin may be too long");
}

}  // namespace doppio
