#include "host/twins.hpp"
#include "support/systems.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace doppio {
namespace {

using test::HostSystem;

/// 343 particles, which is more than a block and no whole number of vectors.
void fill_with_gas(HostSystem& system) {
  State& state = system.state;
  state.box.edit().edges = {7, 7, 7};
  state.dynamics.edit().time_step = 0.01;
  test::add_particles(state, test::jittered_grid({7, 7, 7}, 1, 0.1, 1));
  auto const velocities = test::random_vectors(state.particles.size(), 1, 2);
  auto const velocity = state.particles.write(column::velocity);
  for (std::size_t i = 0; i < velocities.size(); ++i) velocity.set(i, velocities[i]);
}

void use_every_stage(HostSystem& system) {
  Particles& particles = system.state.particles;
  auto const pulls = test::random_vectors(particles.size(), 20, 3);
  for (int i = 0; i < std::ssize(particles); ++i) {
    particles.write(column::mass)(i) = 1 + i % 3;
    particles.write(column::fixed)(i, i % 3) = i % 5 == 0 ? 1 : 0;
    particles.write(column::external_force).set(i, pulls[i]);
  }
  Dynamics& dynamics = system.state.dynamics.edit();
  dynamics.force_cap = 45;
  dynamics.langevin = Langevin{.kT = 1, .gamma = {1, 2, 3}, .seed = 0xFEDC'BA98'7654'3210};
  system.state.clock.edit().langevin_counter = 0xFFFF'FFF8;  // passes into the second word
}

Progress run(HostSystem& system, int steps) {
  return system.engine.advance(StepPlan(system.state), steps, {});
}

void expect_same_motion(test::Twins const& twins) {
  for (auto const column : {column::position, column::velocity, column::force}) {
    EXPECT_LT(test::largest_difference(twins.vector.read(column), twins.scalar.read(column)), 1e-12)
        << column.info().name;
  }
}

TEST(VectorStages, MoveParticlesAsTheScalarOnesDo) {
  test::on_every_target([](Precision precision) {
    test::Twins twins(precision);
    twins.both(fill_with_gas);
    twins.both([](HostSystem& system) { EXPECT_EQ(run(system, 5).steps, 5); });
    expect_same_motion(twins);
    twins.both(use_every_stage);
    twins.both([](HostSystem& system) { EXPECT_EQ(run(system, 20).steps, 20); });
    expect_same_motion(twins);
  });
}

TEST(VectorStages, StopARunawayAndNoOtherParticle) {
  test::on_every_target([](Precision precision) {
    test::Twins twins(precision);
    twins.both(fill_with_gas);
    twins.both([](HostSystem& system) {
      system.state.particles.write(column::velocity)(341, 1) = 1e30;
      EXPECT_EQ(run(system, 3).fault, (Fault{.kind = FaultKind::runaway, .particle = 341}));
    });
    expect_same_motion(twins);
  });
}

TEST(VectorStages, ReportABrokenBondAndKeepTheOthers) {
  test::on_every_target([](Precision precision) {
    test::Twins twins(precision);
    twins.both(fill_with_gas);
    twins.both([](HostSystem& system) {
      system.state.bond_table.edit().set(0, FeneBond{.k = 1, .d_r_max = 2});
      for (ParticleId id = 1; id < 49; ++id) test::add_bond(system.state, 0, id, id - 1);
      test::add_bond(system.state, 0, 20, 17);
      EXPECT_EQ(run(system, 3).fault, (Fault{FaultKind::broken_bond, 20, 17, 0}));
    });
    expect_same_motion(twins);
  });
}

TEST(VectorStages, GiveTheSameBitsHoweverARunIsDivided) {
  test::on_every_target([](Precision precision) {
    test::Twins unbroken(precision);
    test::Twins divided(precision);
    for (HostSystem* system : {&unbroken.vector, &divided.vector}) {
      fill_with_gas(*system);
      use_every_stage(*system);
      system->state.pair_table.edit().set(0, 0, Wca{.epsilon = 1, .sigma = 0.8});
      system->state.bond_table.edit().set(0, HarmonicBond{.k = 10, .r_0 = 1});
      for (ParticleId id = 1; id < 300; ++id) test::add_bond(system->state, 0, id, id - 1);
    }
    EXPECT_GT(run(unbroken.vector, 60).list_builds, 2);
    for (int step = 0; step < 60; ++step) {
      run(divided.vector, 1);
      if (step % 7 == 0) divided.vector.engine.measure(Quantity::virial);
    }
    EXPECT_EQ(divided.vector.read(column::position), unbroken.vector.read(column::position));
  });
}

}  // namespace
}  // namespace doppio
