#include "analysis/clusters.hpp"

#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"
#include "script_interface/object/given_arguments.hpp"

#include <ranges>

namespace doppio::script {
namespace {

using Kind = PairCriterion::Kind;

class Criterion final : public Object {
 public:
  explicit Criterion(PairCriterion const& given) : core(given) {}

  bool decide(std::shared_ptr<System> const& system, ParticleId first, ParticleId second) const {
    std::scoped_lock const lock(system->mutex());
    Simulation& simulation = system->current();
    Communicator const& ranks = simulation.ranks();
    std::vector<IdPair> pairs;
    ranks.fail_together([&] {
      if (ranks.is_root())
        simulation.directory().require(pairs.emplace_back(IdPair{first, second}));
    });
    return !pairs_that_meet(core, pairs, simulation.settled_state(), simulation.directory(), ranks)
                .empty();
  }

  Array clusters(std::shared_ptr<System> const& system, bool only_bonded) const {
    std::scoped_lock const lock(system->mutex());
    Simulation& simulation = system->current();
    auto const members = find_clusters(core, only_bonded, simulation.settled_state(),
                                       simulation.directory(), simulation.ranks());
    Array rows(Dtype::integer, {members.size(), 2});
    std::ranges::copy(members | std::views::join, rows.writable<std::int64_t>().begin());
    return rows;
  }

  PairCriterion core;
};

template <auto member, class T>
void add_criterion(Registry& registry, char const* name, char const* help, Kind kind,
                   Field const& key) {
  using Self = Criterion;
  Field const system{"system", "Whose particles it looks at."};
  ClassBuilder<Self>(registry, {name, "criterion", help})
      .constructor({key},
                   [kind](Object*, List const& values, Context const&) {
                     PairCriterion made{kind};
                     made.*member = decode<T>(values[0]);
                     return encode(std::make_shared<Self>(made));
                   })
      .parameter(
          key, [](Self& self) { return self.core.*member; },
          [](Self& self, T value) { self.core.*member = value; })
      .method({"decide",
               "Whether two particles meet it.",
               Dispatch::collective,
               {system, {"p1", "An id.", id_range}, {"p2", "Another.", id_range}}},
              &Self::decide)
      .method({"clusters",
               "For each particle that has a link, its id and the lowest in its cluster.",
               Dispatch::collective,
               {system, {"only_bonded", "Tests only the pairs that have a bond.", {}, false}}},
              &Self::clusters);
}

}  // namespace

void add_cluster_classes(Registry& registry) {
  add_criterion<&PairCriterion::threshold, double>(
      registry, "DistanceCriterion", "Two particles are close.", Kind::distance,
      field_of<double>("cut_off", "The longest distance.", non_negative));
  add_criterion<&PairCriterion::threshold, double>(
      registry, "EnergyCriterion", "Their pair potentials have a high energy.", Kind::energy,
      field_of<double>("cut_off", "The lowest energy."));
  add_criterion<&PairCriterion::bond, int>(registry, "BondCriterion",
                                           "One holds a certain bond to the other.", Kind::bond,
                                           field_of<int>("bond_type", "Its id.", non_negative));
}

}  // namespace doppio::script
