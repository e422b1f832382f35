#include "simulation/simulation.hpp"

#include "base/error.hpp"
#include "support/ranks.hpp"
#include "support/systems.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace doppio {
namespace {

/// Hot dimers, whose particles cross many domain faces.
struct Dimers {
  explicit Dimers(Communicator const& ranks) : simulation(ranks, Box{{9, 7.2, 6}}) {
    ids = test::add_particles(simulation, test::jittered_grid({9, 7.2, 6}, 1.2, 0.05, 1), 3);
    test::write(simulation, column::velocity, ids, test::random_vectors(ids.size(), 4, 2));
    simulation.set_pair_potential(0, 0, Wca{.epsilon = 1, .sigma = 1});
    simulation.edit_bond_table().set(4, HarmonicBond{.k = 5, .r_0 = 1.2});
    for (std::size_t k = 0; ranks.is_root() && k + 1 < ids.size(); k += 2) {
      Bond bond{.id = 4, .holder = ids[k]};
      bond.partners[0] = ids[k + 1];
      simulation.directory().add_bonds({&bond, 1});
    }
    simulation.set_time_step(0.004);
    simulation.edit_dynamics().langevin = Langevin{.kT = 3, .gamma = {1, 1, 1}, .seed = 9};
  }

  std::int64_t run(std::int64_t steps, Interrupt const& interrupt = {}) {
    return simulation.run(steps, InitialForces::evaluate_if_stale, interrupt);
  }
  std::vector<Vec3d> positions() const { return test::read(simulation, column::position, ids); }

  Simulation simulation;
  std::vector<ParticleId> ids;
};

TEST(Simulation, FollowsTheOneRankReferenceOnAnyRanks) {
  Dimers reference{Communicator()};
  reference.simulation.set_acceleration(Acceleration::none);
  Dimers spread(test::all_ranks());
  reference.run(150);
  spread.run(150);
  EXPECT_GT(spread.simulation.steps_per_list(), 1);
  EXPECT_LT(test::largest_difference(spread.positions(), reference.positions()), 1e-9);
}

TEST(Simulation, AnInterruptOnOneRankChangesNoBit) {
  auto const ranks = test::all_ranks();
  Dimers unbroken(ranks);
  Dimers broken(ranks);
  unbroken.run(60);

  int polls = 0;
  EXPECT_EQ(broken.run(60, [&] { return ranks.is_root() && ++polls == 25; }), 25);
  broken.simulation.measure(Quantity::virial);
  broken.run(35);
  EXPECT_EQ(broken.positions(), unbroken.positions());
}

TEST(Simulation, ForcesCarryOverAChangeOfEngine) {
  Dimers unbroken(test::all_ranks());
  Dimers switched(test::all_ranks());
  unbroken.run(40);
  switched.run(20);
  switched.simulation.set_acceleration(Acceleration::none);
  switched.simulation.measure(Quantity::energy);
  switched.simulation.redistribute();
  switched.run(20);
  EXPECT_LT(test::largest_difference(switched.positions(), unbroken.positions()), 1e-11);
}

TEST(Simulation, RefusesACutoffBeyondHalfTheBoxFromEitherSide) {
  Simulation simulation(test::all_ranks(), Box{{5, 5, 5}});
  simulation.set_pair_potential(0, 0, LennardJones{.epsilon = 1, .sigma = 1, .cutoff = 2.5});
  EXPECT_THROW(simulation.set_pair_potential(0, 0, Wca{.epsilon = 1, .sigma = 3}), Error);
  EXPECT_THROW(simulation.set_box(Box{{5, 4, 5}}), Error);
  EXPECT_THROW(simulation.rescale_box({5, 4, 5}), Error);
  EXPECT_EQ(*simulation.state().box, (Box{{5, 5, 5}}));
  EXPECT_EQ(simulation.state().pair_table->longest_range(), 2.5);
  EXPECT_NO_THROW(simulation.set_box(Box{{5, 4, 5}, {true, false, true}}));
}

}  // namespace
}  // namespace doppio
