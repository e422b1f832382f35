#include "host/twins.hpp"
#include "support/systems.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <ostream>
#include <vector>

namespace doppio {
namespace {

using test::HostSystem;

/// Particles that start on a grid, and stay within 0.3 spacings of their sites along each axis.
struct Scene {
  char const* name;
  Box box;
  void (*furnish)(State&);
  double spacing = 1;
  std::optional<Vec3d> extent;  ///< of the grid, if it does not fill the box
  Vec3d corner;
  std::optional<double> skin = 0.4;

  friend void PrintTo(Scene const& scene, std::ostream* out) { *out << scene.name; }
};

/// Unshifted, and with a force at the cutoff, so that a missed pair shows.
LennardJones soft_core(double cutoff) { return {.epsilon = 1, .sigma = 0.5, .cutoff = cutoff}; }

void cycle(State& state, Column<std::int32_t> column, int period) {
  auto const values = state.particles.write(column);
  for (int i = 0; i < std::ssize(state.particles); ++i) values(i) = (i + i / 7) % period;
}

void one_type(State& state) { state.pair_table.edit().set(0, 0, soft_core(2)); }
void short_range(State& state) { state.pair_table.edit().set(0, 0, soft_core(0.9)); }

/// Type 3 is inert, and types 1 and 2 ignore each other.
void several_types(State& state) {
  cycle(state, column::type, 4);
  cycle(state, column::molecule, 3);
  PairTable& table = state.pair_table.edit();
  table.set(0, 0, soft_core(2));
  table.set(0, 1, Wca{.epsilon = 0.01, .sigma = 0.8});
  table.set(0, 2, LennardJones{.epsilon = 2, .sigma = 0.6, .cutoff = 1.7, .shift = 1});
  table.set(1, 1, soft_core(1.2));
  table.set(2, 2, soft_core(1.5));
}

/// So short that pairs are loose.
void short_ranges(State& state) {
  cycle(state, column::type, 3);
  PairTable& table = state.pair_table.edit();
  table.set(0, 0, soft_core(0.9));
  table.set(0, 1, Wca{.epsilon = 0.01, .sigma = 0.8});
  table.set(1, 2, LennardJones{.epsilon = 2, .sigma = 0.6, .cutoff = 1, .shift = 1});
  table.set(2, 2, soft_core(0.7));
}

/// Neither an offset nor a sum of potentials fits the fused loop.
void general_potentials(State& state) {
  several_types(state);
  PairTable& table = state.pair_table.edit();
  table.set(0, 1, soft_core(1.4));
  table.set(1, 1, LennardJones{.epsilon = 1, .sigma = 0.4, .cutoff = 1.6, .offset = 0.1});
}

void inner_cutoff(State& state) {
  state.pair_table.edit().set(0, 0,
                              LennardJones{.epsilon = 1, .sigma = 1, .cutoff = 2, .min = 0.9});
}

void many_types(State& state) {
  constexpr int types = 70;
  cycle(state, column::type, types);
  for (int a = 0; a < types; ++a) {
    for (int b = a; b < types; ++b) state.pair_table.edit().set(a, b, soft_core(1 + 0.01 * b));
  }
}

/// Bonds along the rows of the grid, and long ones from each row to the next.
void add_chain(State& state) {
  state.bond_table.edit().set(2, FeneBond{.k = 3, .d_r_max = 20, .r_0 = 0.2});
  state.bond_table.edit().set(5, HarmonicBond{.k = 2, .r_0 = 1});
  for (ParticleId id = 2; id < std::ssize(state.particles); ++id) {
    if (id % 11 != 0) test::add_bond(state, id % 3 == 0 ? 5 : 2, id, id - 1);
    if (id % 13 == 0) test::add_bond(state, 2, id - 2, id);
    if (id % 5 != 0) test::add_exclusion(state, id, id - 1);
    if (id % 2 == 0) test::add_exclusion(state, id, id - 2);
  }
}

template <void (*add_pairs)(State&)> void chain_of(State& state) {
  add_pairs(state);
  add_chain(state);
}

constexpr Box brick{{9, 7, 8}};
constexpr Box vast{{3e4, 3e4, 3e4}};
constexpr Vec3<bool> open{false, false, false};

std::vector<Scene> scenes() {
  return {
      {"one_type", brick, one_type},
      {"short_range", brick, short_range},
      {"short_ranges", brick, short_ranges},
      {"several_types", brick, several_types},
      {"general_potentials", brick, general_potentials},
      {"inner_cutoff", brick, inner_cutoff},
      {"many_types", brick, many_types},
      {"bonds_alone", brick, add_chain},
      {"chain", brick, chain_of<one_type>},
      {"chain_of_short_ranges", brick, chain_of<short_ranges>},
      {"chain_of_several_types", brick, chain_of<several_types>},
      {"chain_with_general_potentials", brick, chain_of<general_potentials>},
      {"open_axis", {brick.edges, {true, true, false}}, chain_of<one_type>},
      {"outside_an_open_box", {{2, 2, 2}, open}, several_types, 1, brick.edges, {-50, -3, 900}},
      {"smallest_box", {{4, 4, 4}}, chain_of<one_type>},
      {"thin_along_x", {{4, 9, 9}}, chain_of<several_types>},
      {"thin_along_z", {{9, 9, 4}}, chain_of<several_types>},
      {"monolayer", {{20, 20, 1}, {true, true, false}}, one_type},
      {"string", {{1, 1, 200}, {false, false, true}}, one_type},
      {"one_particle", {{4, 4, 4}}, one_type, 4},
      {"dilute", {{27, 24, 30}}, one_type, 3},
      {"dilute_with_several_types", {{18, 16, 20}}, several_types, 2},
      {"dense", {{5, 6, 5}}, one_type, 0.6},
      {"droplet_across_a_corner", vast, one_type, 1, brick.edges, {-4, -4, -4}},
      {"droplet_of_short_ranges", vast, short_ranges, 1, brick.edges, {-4, -4, -4}},
      {"no_skin", brick, one_type, 1, {}, {}, 0},
      {"short_range_without_skin", brick, short_range, 1, {}, {}, 0},
      {"wide_skin", brick, chain_of<short_range>, 1, {}, {}, 3},
      {"automatic_skin", brick, one_type, 1, {}, {}, {}},
  };
}

/// Relative to the terms of a sum. In the vast box, double rounds a distance to 4e-12.
double tolerance_of(Precision precision) { return precision == Precision::fp64 ? 1e-9 : 2e-5; }

void expect_same_forces(test::Twins& twins, double tolerance) {
  twins.both([](HostSystem& system) {
    EXPECT_FALSE(system.engine.evaluate_forces(StepPlan(system.state)));
  });
  auto const expected = twins.scalar.read(column::force);
  auto const actual = twins.vector.read(column::force);
  std::vector<double> sizes(expected.size());
  std::ranges::transform(expected, sizes.begin(), [](Vec3d f) { return std::sqrt(norm2(f)); });
  auto sorted = sizes;
  std::ranges::sort(sorted);
  double const typical = sorted[sorted.size() * 3 / 4];  // of terms that may have cancelled
  for (std::size_t id = 0; id < expected.size(); ++id) {
    ASSERT_LE(std::sqrt(norm2(actual[id] - expected[id])), tolerance * (sizes[id] + typical))
        << "particle " << id;
  }
}

/// Measurements are double in either precision.
void expect_same_terms(test::Twins& twins, Quantity quantity) {
  auto expected = twins.scalar.engine.measure(quantity).measurement;
  auto actual = twins.vector.engine.measure(quantity).measurement;
  double largest = 0;
  for (double const value : expected.values()) largest = std::max(largest, std::abs(value));
  for (std::size_t k = 0; k < expected.values().size(); ++k) {
    ASSERT_NEAR(actual.values()[k], expected.values()[k], tolerance_of(Precision::fp64) * largest)
        << "value " << k;
  }
}

class VectorForces : public testing::TestWithParam<Scene> {};

/// Each particle swings about its site and all drift, so that lists age and are built again.
TEST_P(VectorForces, EqualTheScalarOnesAsParticlesMove) {
  Scene const& scene = GetParam();
  auto sites = test::jittered_grid(scene.extent.value_or(scene.box.edges), scene.spacing, 0.05, 1);
  for (Vec3d& site : sites) site += scene.corner;
  auto const swings = test::random_vectors(sites.size(), 0.25 * scene.spacing, 2);

  test::on_every_target([&](Precision precision) {
    test::Twins twins(precision);
    twins.both([&](HostSystem& system) {
      system.state.box.edit() = scene.box;
      system.state.list_settings.edit().skin = scene.skin;
      test::add_particles(system.state, sites);
      scene.furnish(system.state);
    });
    std::vector<Vec3d> moves(sites.size());
    for (int frame = 0; frame < 16; ++frame) {
      SCOPED_TRACE(frame);
      double const way =
          std::sin(0.15 * (frame + 8)) - (frame > 0 ? std::sin(0.15 * (frame + 7)) : 0);
      for (std::size_t id = 0; id < moves.size(); ++id) {
        moves[id] = way * swings[id] + Vec3d{0.01, -0.01, 0.02};
      }
      twins.both([&](HostSystem& system) { system.displace(moves); });
      expect_same_forces(twins, tolerance_of(precision));
      if (frame % 5 == 0) expect_same_terms(twins, Quantity::energy);
      if (frame % 5 == 4) expect_same_terms(twins, Quantity::virial);
      if (HasFailure()) return;
    }
  });
}

INSTANTIATE_TEST_SUITE_P(Scenes, VectorForces, testing::ValuesIn(scenes()),
                         testing::PrintToStringParamName());

/// The worst case for a list: pairs just beyond its range, whose particles meet head on.
void expect_no_miss_at_full_speed(LennardJones const& potential) {
  double const cutoff = potential.cutoff + potential.offset;
  constexpr double skin = 0.5;
  auto const centres = test::jittered_grid({40, 40, 40}, 8, 0.1, 3);
  auto directions = test::random_vectors(centres.size(), 1, 4);
  std::vector<Vec3d> positions;
  std::vector<Vec3d> moves;
  for (std::size_t k = 0; k < centres.size(); ++k) {
    Vec3d const direction = (1 / std::sqrt(norm2(directions[k]))) * directions[k];
    double const distance = cutoff + 1.1 * skin * (k + 0.37) / centres.size();
    for (double const side : {-1, 1}) {
      positions.push_back(centres[k] + (0.5 * side * distance) * direction);
      moves.push_back((-side * skin / 2 / 20.001) * direction);
    }
  }
  test::on_every_target([&](Precision precision) {
    test::Twins twins(precision);
    twins.both([&](HostSystem& system) {
      system.state.box.edit().edges = {40, 40, 40};
      system.state.list_settings.edit().skin = skin;
      system.state.pair_table.edit().set(0, 0, potential);
      test::add_particles(system.state, positions);
    });
    for (int frame = 0; frame < 24 && !testing::Test::HasFailure(); ++frame) {
      SCOPED_TRACE(frame);
      expect_same_forces(twins, tolerance_of(precision));
      twins.both([&](HostSystem& system) { system.displace(moves); });
    }
  });
}

TEST(VectorLists, MissNoLoosePairThatClosesAtFullSpeed) {
  expect_no_miss_at_full_speed(soft_core(2));
}

/// An offset keeps the pairs in their tiles.
TEST(VectorLists, MissNoTileThatClosesAtFullSpeed) {
  expect_no_miss_at_full_speed({.epsilon = 1, .sigma = 0.5, .cutoff = 1.875, .offset = 0.125});
}

/// The force overflows float, and is finite in double.
TEST(VectorLists, CapTheForceOfAnOverlap) {
  test::on_every_target([](Precision precision) {
    test::Twins twins(precision);
    twins.both([](HostSystem& system) {
      system.state.box.edit() = brick;
      system.state.dynamics.edit().force_cap = 7;
      one_type(system.state);
      test::add_particles(system.state, std::vector<Vec3d>{{1, 1, 1}, {1, 1.00001, 1}, {2, 1, 1}});
    });
    expect_same_forces(twins, tolerance_of(precision));
    EXPECT_NEAR(twins.vector.read(column::force)[1].y, 7, 1e-9);
  });
}

}  // namespace
}  // namespace doppio
