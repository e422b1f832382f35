#include "support.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <future>
#include <random>
#include <sstream>
#include <thread>

namespace doppio::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Objects, ADimerSwingsAsTheorySays) {
  Dimer const dimer;
  check(dimer.run(1000));
  // The reduced mass is 1/2, so the angular frequency is 2. Verlet's phase is off by 3e-7.
  EXPECT_NEAR(dimer.length(), 1 + 0.5 * std::cos(2.0), 1e-6);
  EXPECT_NEAR(get(dimer.system, "time").real, 1, 1e-12);
}

TEST(Objects, EachTypeMakesTheRoundTrip) {
  Dimer const dimer;
  doppio_handle cells = dimer.part("CellSystem");
  check(doppio_set(cells, "use_verlet_lists", doppio_boolean(0)));
  EXPECT_EQ(get(cells, "use_verlet_lists").type, DOPPIO_TYPE_BOOLEAN);
  EXPECT_EQ(get(cells, "use_verlet_lists").integer, 0);
  check(doppio_set(cells, "use_verlet_lists", doppio_boolean(-1)));  // true, to Intel's Fortran
  EXPECT_EQ(get(cells, "use_verlet_lists").integer, 1);

  check(doppio_set(dimer.system, "max_oif_objects", doppio_integer(7)));
  EXPECT_EQ(get(dimer.system, "max_oif_objects").type, DOPPIO_TYPE_INTEGER);
  EXPECT_EQ(get(dimer.system, "max_oif_objects").integer, 7);

  check(doppio_set(dimer.system, "time", doppio_integer(3)));
  EXPECT_EQ(get(dimer.system, "time").type, DOPPIO_TYPE_REAL);
  EXPECT_EQ(get(dimer.system, "time").real, 3);

  check(doppio_set(dimer.system, "math_mode", doppio_text("fp64")));
  EXPECT_EQ(text_of(get(dimer.system, "math_mode")), "fp64");

  std::array<std::uint8_t, 3> const flags{255, 0, 2};
  check(doppio_set(dimer.system, "periodicity", doppio_boolean_vector(3, flags.data())));
  EXPECT_THAT(elements_of<std::uint8_t>(get(dimer.system, "periodicity")), ElementsAre(1, 0, 1));

  EXPECT_EQ(get(dimer.part("Thermostat"), "kT").type, DOPPIO_TYPE_NONE);

  doppio_handle descent = create("SteepestDescent", {{nullptr, doppio_real(0)},
                                                     {nullptr, doppio_real(0.25)},
                                                     {"max_displacement", doppio_real(1)}});
  check(doppio_set(dimer.integrator, "integrator", doppio_object(descent)));
  doppio_value const scheme = get(dimer.integrator, "integrator");
  char const* class_name = nullptr;
  check(doppio_class_name(scheme.handle, &class_name));
  EXPECT_STREQ(class_name, "SteepestDescent");
  EXPECT_EQ(get(scheme.handle, "gamma").real, 0.25);
}

TEST(Objects, ArraysOfAnySizeComeBackUnchanged) {
  std::mt19937 random(1);
  for (std::int64_t const rows : {0, 1, 2, 3, 17, 5000}) {
    Dimer const dimer;
    std::vector<double> pos(3 * rows);
    std::vector<std::int64_t> types(rows);
    std::vector<std::uint8_t> fixed(3 * rows);
    for (double& x : pos) x = std::uniform_real_distribution(0.0, 10.0)(random);
    for (auto& type : types) type = std::uniform_int_distribution(0, 4)(random);
    for (auto& flag : fixed) flag = random() % 2;
    auto lent = pos;
    doppio_value const ids = call(dimer.particles, "add",
                                  {{"pos", doppio_real_matrix(rows, 3, lent.data())},
                                   {"type", doppio_integer_vector(rows, types.data())},
                                   {"fix", doppio_boolean_matrix(rows, 3, fixed.data())}});
    lent.assign(lent.size(), -1);  // no rank may still be reading it

    doppio_value const read = call(dimer.particles, "read_pos", {{"id", ids}});
    EXPECT_EQ(read.dimensions, 2);
    EXPECT_THAT(read.shape, ElementsAre(rows, 3, 0, 0));
    EXPECT_EQ(elements_of<double>(read), pos);
    EXPECT_EQ(elements_of<std::int64_t>(call(dimer.particles, "read_type", {{"id", ids}})), types);
    EXPECT_EQ(elements_of<std::uint8_t>(call(dimer.particles, "read_fix", {{"id", ids}})), fixed);
  }
}

TEST(Objects, AListOwnsItsMembers) {
  Dimer const dimer;
  doppio_value held = call(dimer.particles, "read_bonds", {{"id", doppio_integer(0)}});
  ASSERT_EQ(held.type, DOPPIO_TYPE_LIST);
  auto const bond = elements_of<doppio_value>(elements_of<doppio_value>(held).at(0));
  EXPECT_EQ(get(bond.at(0).handle, "k").real, 2);
  EXPECT_EQ(bond.at(1).integer, 1);

  check(doppio_release(&held));
  EXPECT_EQ(held.type, DOPPIO_TYPE_NONE);
  EXPECT_STATUS(doppio_destroy(bond.at(0).handle), DOPPIO_INVALID_HANDLE);
  EXPECT_EQ(get(dimer.spring, "k").real, 2);
}

TEST(Objects, TermsAreReadByKey) {
  Dimer const dimer;
  auto const key = [&](std::vector<doppio_value> const& parts) {
    return doppio_list(std::ssize(parts), parts.data());
  };
  auto const energy = [&](doppio_value const& term) {
    return call(dimer.analysis, "energy", {{"key", term}}).real;
  };
  auto const zero = doppio_integer(0);
  EXPECT_DOUBLE_EQ(energy(doppio_text("total")), 0.25);
  EXPECT_DOUBLE_EQ(energy(key({doppio_text("bonded"), zero})), 0.25);
  EXPECT_EQ(energy(doppio_text("kinetic")), 0);
  EXPECT_EQ(energy(key({doppio_text("non_bonded"), zero, zero})), 0);
  EXPECT_STATUS(try_call(dimer.analysis, "energy", {{"key", doppio_text("totl")}}),
                DOPPIO_INVALID_ARGUMENT);
  EXPECT_STATUS(try_call(dimer.analysis, "energy",
                         {{"key", key({doppio_text("non_bonded"), zero, doppio_integer(1)})}}),
                DOPPIO_INVALID_ARGUMENT);

  // A force of -1 over 1.5 along x, in a volume of 1000.
  EXPECT_DOUBLE_EQ(call(dimer.analysis, "pressure", {{"key", doppio_text("total")}}).real, -5e-4);
  auto const tensor = call(dimer.analysis, "pressure_tensor", {{"key", doppio_text("bonded")}});
  EXPECT_THAT(tensor.shape, ElementsAre(3, 3, 0, 0));
  EXPECT_THAT(elements_of<double>(tensor),
              ElementsAre(testing::DoubleEq(-1.5e-3), 0, 0, 0, 0, 0, 0, 0, 0));
}

TEST(Objects, PartsKeepTheirSystemAlive) {
  Dimer const dimer;
  for (doppio_handle owner : {dimer.system, dimer.bonds, dimer.spring})
    check(doppio_destroy(owner));
  check(dimer.run(1000));
  EXPECT_NEAR(dimer.length(), 1 + 0.5 * std::cos(2.0), 1e-6);
}

TEST(Objects, EveryClassHasHelp) {
  doppio_value text{};
  check(doppio_help(nullptr, &text));
  std::istringstream classes(text_of(text));
  EXPECT_THAT(classes.str(), HasSubstr("\nSystem: "));
  for (std::string line; std::getline(classes, line);) {
    EXPECT_STATUS(doppio_help(line.substr(0, line.find(':')).c_str(), &text), DOPPIO_SUCCESS);
  }
  check(doppio_help("IntegratorHandle", &text));
  EXPECT_THAT(text_of(text), HasSubstr("get, set time_step (float, > 0)"));
  EXPECT_THAT(text_of(text), HasSubstr("  steps (int, >= 0, optional)"));
}

TEST(Threads, RunTheirOwnSystemsToTheSameEnd) {
  auto const swing = [] {
    Dimer const dimer;
    for (int round = 0; round < 20; ++round) check(dimer.run(5));
    return dimer.length();
  };
  std::array<std::future<double>, 3> others;
  for (auto& other : others) other = std::async(std::launch::async, swing);
  double const length = swing();
  for (auto& other : others) EXPECT_EQ(other.get(), length);
}

TEST(Threads, HaveTheirOwnLastError) {
  EXPECT_STATUS(doppio_release(nullptr), DOPPIO_NULL_POINTER);
  std::thread([] {
    EXPECT_STREQ(doppio_last_error(), "");
    EXPECT_STATUS(doppio_destroy(nullptr), DOPPIO_NULL_POINTER);
  }).join();
  create("VelocityVerlet");
  EXPECT_STREQ(doppio_last_error(), "result is null");
}

TEST(Threads, AnInterruptEndsOnlyTheRunsInProgress) {
  Dimer const dimer;
  auto endless = std::async(std::launch::async, [&] { return dimer.run(std::int64_t{1} << 50U); });
  while (endless.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready) {
    check(doppio_interrupt());
  }
  EXPECT_STATUS(endless.get(), DOPPIO_SUCCESS);
  double const time = get(dimer.system, "time").real;
  check(dimer.run(100));
  EXPECT_NEAR(get(dimer.system, "time").real, time + 0.1, 1e-9);
}

}  // namespace
}  // namespace doppio::test
