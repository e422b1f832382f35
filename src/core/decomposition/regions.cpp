#include "decomposition/regions.hpp"

#include "base/bytes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <unordered_map>
#include <utility>

namespace doppio {
namespace {

/// The regions that hold a position: along each axis so many layers, which may wrap around.
struct Cover {
  std::array<int, 3> first, count;

  auto operator<=>(Cover const&) const = default;
};

Cover cover_of(Vec3d const& position, Regions const& regions) {
  Box const& box = regions.box;
  Vec3d const folded = box.folded(position);
  Cover cover{};
  for (int axis = 0; axis < 3; ++axis) {
    double const layers = regions.shape[axis];
    double const per_width = layers / box.edges[axis];
    double const margin = regions.reach * per_width + 0.5;
    double lowest = std::floor(folded[axis] * per_width - margin);
    double highest = std::floor(folded[axis] * per_width + margin);
    if (!box.periodic[axis]) {
      lowest = std::clamp(lowest, 0.0, layers - 1);
      highest = std::clamp(highest, 0.0, layers - 1);
    }
    // Across a sheared boundary any brick of a row may be the nearest.
    if (highest - lowest + 1 >= layers || (box.shear.active && axis == box.shear.along)) {
      lowest = 0;
      highest = layers - 1;
    }
    cover.first.at(axis) = static_cast<int>(lowest < 0 ? lowest + layers : lowest);
    cover.count.at(axis) = static_cast<int>(highest - lowest) + 1;
  }
  return cover;
}

template <class Visit> void for_each_rank(Cover const& cover, Vec3i const& shape, Visit visit) {
  auto const [first, count] = cover;
  for (int x = first[0]; x < first[0] + count[0]; ++x) {
    for (int y = first[1]; y < first[1] + count[1]; ++y) {
      for (int z = first[2]; z < first[2] + count[2]; ++z)
        visit((x % shape.x * shape.y + y % shape.y) * shape.z + z % shape.z);
    }
  }
}

/// An own particle, and the regions of one that is linked to it.
struct Tie {
  Index particle;
  Cover cover;
};

/// A particle as it is announced, or as it asks for the one with this id.
struct Card {
  ParticleId id;
  Tie bearer;
};

/// No rank knows where all ids are. So each id has a broker, at which its particle meets those that
/// ask for it.
std::vector<Tie> find_ties(Particles const& own, std::span<Cover const> covers,
                           Communicator const& ranks) {
  std::vector<Tie> ties;
  std::vector<Bytes> announced(ranks.size());
  std::vector<Bytes> asked(ranks.size());
  auto const id = own.read(column::id);
  for (Index i = 0; i < std::ssize(own); ++i)
    append(announced[id(i) % ranks.size()], Card{id(i), {i, covers[i]}});
  own.for_each_link([&](Index i, ParticleId other) {
    if (Index const j = own.find(other); j == not_found) {
      append(asked[other % ranks.size()], Card{other, {i, covers[i]}});
    } else if (covers[i] != covers[j]) {
      ties.insert(ties.end(), {{i, covers[j]}, {j, covers[i]}});
    }
  });

  announced = exchange_with_all(std::move(announced), ranks);
  asked = exchange_with_all(std::move(asked), ranks);
  std::unordered_multimap<ParticleId, std::pair<int, Tie>> askers;
  for_each_in<Card>(asked, [&](int rank, Card const& card) {
    askers.emplace(card.id, std::pair(rank, card.bearer));
  });
  std::vector<Bytes> answers(ranks.size());
  for_each_in<Card>(announced, [&](int rank, Card const& card) {
    for (auto [match, end] = askers.equal_range(card.id); match != end; ++match) {
      auto const& [asking_rank, asker] = match->second;
      if (asker.cover == card.bearer.cover) continue;
      append(answers[rank], Tie{card.bearer.particle, asker.cover});
      append(answers[asking_rank], Tie{asker.particle, card.bearer.cover});
    }
  });
  for_each_in<Tie>(exchange_with_all(std::move(answers), ranks),
                   [&](int /*rank*/, Tie const& tie) { ties.push_back(tie); });
  std::ranges::sort(ties, {}, &Tie::particle);
  return ties;
}

}  // namespace

std::vector<Demand> find_demands(Particles const& own, Regions const& regions,
                                 Communicator const& ranks) {
  std::vector<Cover> covers(own.size());
  auto const position = own.read(column::position);
  for (std::size_t i = 0; i < own.size(); ++i) covers[i] = cover_of(position.vector(i), regions);
  std::vector<Tie> const ties =
      ranks.any(own.has_links()) ? find_ties(own, covers, ranks) : std::vector<Tie>();

  std::vector<Demand> demands(ranks.size());
  std::set<std::vector<int>> audiences;
  std::vector<int> audience;
  auto tie = ties.begin();
  for (Index i = 0; i < std::ssize(own); ++i) {
    audience.clear();
    for_each_rank(covers[i], regions.shape, [&](int rank) {
      demands[rank].residents.push_back(i);
      audience.push_back(rank);
    });
    for (; tie != ties.end() && tie->particle == i; ++tie) {
      for_each_rank(tie->cover, regions.shape, [&](int rank) {
        if (std::ranges::count(audience, rank) > 0) return;
        demands[rank].linked.push_back(i);
        audience.push_back(rank);
      });
    }
    audiences.insert(audience);
  }
  for (std::vector<int> const& together : audiences) {
    for (int const rank : together) demands[rank].peers.insert(together.begin(), together.end());
  }
  return demands;
}

std::vector<Bytes> exchange_with_all(std::vector<Bytes> by_rank, Communicator const& ranks) {
  std::vector<int> all(ranks.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<Communicator::Parcel> parcels;
  parcels.reserve(all.size());
  for (int const rank : all) parcels.push_back({rank, std::move(by_rank[rank])});
  return ranks.exchange(std::move(parcels), all);
}

}  // namespace doppio
