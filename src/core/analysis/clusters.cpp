#include "analysis/clusters.hpp"

#include "analysis/near_pairs.hpp"
#include "analysis/pair_energy.hpp"
#include "parallel/messages.hpp"
#include "state/id_index.hpp"

#include <algorithm>

namespace doppio {
namespace {

using Kind = PairCriterion::Kind;

/// Sets of ids that merge. Each is named by its lowest.
class Components {
 public:
  void join(IdPair const& pair) {
    Index const a = root_of(node_of(pair[0]));
    Index const b = root_of(node_of(pair[1]));
    ids_[a] < ids_[b] ? parents_[b] = a : parents_[a] = b;
  }

  std::vector<IdPair> members() {
    std::vector<IdPair> all(ids_.size());
    for (Index node = 0; node < std::ssize(all); ++node)
      all[node] = {ids_[node], ids_[root_of(node)]};
    return all;
  }

 private:
  Index node_of(ParticleId id) {
    if (Index const node = index_.find(id); node != not_found) return node;
    index_.push_back(id);
    ids_.push_back(id);
    return parents_.emplace_back(static_cast<Index>(parents_.size()));
  }

  Index root_of(Index node) {
    while (parents_[node] != node) node = parents_[node] = parents_[parents_[node]];
    return node;
  }

  IdIndex index_;
  std::vector<ParticleId> ids_;
  std::vector<Index> parents_;
};

struct Member {
  ParticleId id;
  int type;
  Vec3d position;
  Quaternion orientation;
  KeptProperties properties;
};

Member member_of(Body const& body) {
  return {body.id(), body.type(), body.position, body.orientation(),
          KeptProperties(body.properties())};
}

bool is_met(PairCriterion const& criterion, PairMatrix const& matrix, Member const& a,
            Member const& b, Vec3d const& separation) {
  if (criterion.kind == Kind::distance) return norm(separation) <= criterion.threshold;
  return pair_energy(matrix.between_types(a.type, b.type), separation, a.orientation, b.orientation,
                     PropertyPair<KeptProperties const&>{a.properties, b.properties}) >=
         criterion.threshold;
}

bool are_bonded(IdPair const& pair, int bond_id, Directory const& directory) {
  return std::ranges::any_of(directory.bonds_with(pair[0]), [&](Bond const& bond) {
    return bond.id == bond_id && bond.kind() == BondedKind::bond &&
           bond.other_end(pair[0]) == pair[1];
  });
}

std::vector<IdPair> bonded_pairs(Directory const& directory) {
  std::vector<IdPair> pairs;
  for (Bond const& bond : directory.all_bonds()) {
    if (bond.kind() == BondedKind::bond && directory.ids().contains(bond.partners[0])) {
      pairs.push_back({bond.holder, bond.partners[0]});
    }
  }
  return pairs;
}

/// Links that give the same clusters as all pairs that meet the criterion.
std::vector<IdPair> links_in_space(PairCriterion const& criterion, State const& state,
                                   Communicator const& ranks) {
  PairMatrix const matrix(*state.pair_table);
  double range = criterion.threshold * (1 + 1e-14) + 1e-12 * state.box->edges.x;
  // Pairs beyond the potentials have the energy 0.
  if (criterion.kind == Kind::energy)
    range = criterion.threshold > 0 ? matrix.longest_range() : HUGE_VAL;
  Components own;
  for_each_near_pair(state, ranks, range, {}, [&](NearPair const& pair) {
    if (is_met(criterion, matrix, member_of(pair.first), member_of(pair.second), pair.separation)) {
      own.join({pair.first.id(), pair.second.id()});
    }
  });
  return on_root(own.members(), ranks);
}

}  // namespace

std::vector<IdPair> pairs_that_meet(PairCriterion const& criterion, std::vector<IdPair> pairs,
                                    State const& state, Directory const& directory,
                                    Communicator const& ranks) {
  if (criterion.kind == Kind::bond) {
    std::erase_if(pairs,
                  [&](IdPair const& pair) { return !are_bonded(pair, criterion.bond, directory); });
    return pairs;
  }
  Bodies const bodies(state.particles);
  std::vector<Member> own;
  for (IdPair const& pair : on_all(pairs, ranks)) {
    for (ParticleId const id : pair) {
      if (Index const i = state.particles.find(id); i != not_found)
        own.push_back(member_of(bodies[i]));
    }
  }
  std::vector<Member> members = on_root(std::move(own), ranks);
  std::ranges::sort(members, {}, &Member::id);
  PairMatrix const matrix(*state.pair_table);
  std::erase_if(pairs, [&](IdPair const& pair) {
    Member const& a = *std::ranges::lower_bound(members, pair[0], {}, &Member::id);
    Member const& b = *std::ranges::lower_bound(members, pair[1], {}, &Member::id);
    return !is_met(criterion, matrix, a, b, state.box->minimum_image(a.position - b.position));
  });
  return pairs;
}

std::vector<IdPair> find_clusters(PairCriterion const& criterion, bool only_bonded,
                                  State const& state, Directory const& directory,
                                  Communicator const& ranks) {
  Components all;
  for (IdPair const& link :
       only_bonded || criterion.kind == Kind::bond
           ? pairs_that_meet(criterion, bonded_pairs(directory), state, directory, ranks)
           : links_in_space(criterion, state, ranks)) {
    all.join(link);
  }
  std::vector<IdPair> members = all.members();
  std::ranges::sort(members);
  return members;
}

}  // namespace doppio
