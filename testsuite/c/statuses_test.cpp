#include "support.hpp"

#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <set>

namespace doppio::test {
namespace {

/// Every way in which the generic functions take the handle of an object.
std::vector<std::function<doppio_status(doppio_handle)>> uses_of_a_handle(Dimer const& dimer) {
  static doppio_value result;
  static doppio_handle made = nullptr;
  static char const* name = nullptr;
  return {[](doppio_handle bad) { return doppio_get(bad, "time", &result); },
          [](doppio_handle bad) { return doppio_set(bad, "time", doppio_real(1)); },
          [](doppio_handle bad) { return try_call(bad, "volume"); },
          [](doppio_handle bad) { return doppio_class_name(bad, &name); },
          [](doppio_handle bad) {
            return try_create("Analysis", {{"system", doppio_object(bad)}}, &made);
          },
          [&](doppio_handle bad) {
            return doppio_set(dimer.integrator, "integrator", doppio_object(bad));
          },
          [&](doppio_handle bad) {
            doppio_value const member = doppio_object(bad);
            return try_call(dimer.particles, "exists", {{"id", doppio_list(1, &member)}});
          }};
}

TEST(Handles, ABadOneGetsItsStatusEverywhere) {
  Dimer const dimer;
  doppio_handle destroyed = Dimer().system;
  check(doppio_destroy(destroyed));
  int somewhere = 0;
  for (auto const& use : uses_of_a_handle(dimer)) {
    EXPECT_STATUS(use(nullptr), DOPPIO_NULL_POINTER);
    EXPECT_STATUS(use(destroyed), DOPPIO_INVALID_HANDLE);
    EXPECT_STATUS(use(std::bit_cast<doppio_handle>(std::uintptr_t{1})), DOPPIO_INVALID_HANDLE);
    EXPECT_STATUS(use(reinterpret_cast<doppio_handle>(&somewhere)), DOPPIO_INVALID_HANDLE);
    EXPECT_STATUS(use(dimer.ids.handle), DOPPIO_INVALID_TYPE);
  }
  EXPECT_STATUS(doppio_destroy(nullptr), DOPPIO_NULL_POINTER);
  EXPECT_STATUS(doppio_destroy(destroyed), DOPPIO_INVALID_HANDLE);
}

TEST(Handles, AnObjectOfAnotherClassIsRefused) {
  Dimer const dimer;
  auto const wrong = doppio_object(dimer.analysis);
  doppio_handle made = nullptr;
  EXPECT_STATUS(try_create("Thermostat", {{"system", wrong}}, &made), DOPPIO_INVALID_TYPE);
  EXPECT_EQ(made, nullptr);
  EXPECT_STATUS(doppio_set(dimer.integrator, "integrator", wrong), DOPPIO_INVALID_TYPE);
  EXPECT_STATUS(try_call(dimer.bonds, "add", {{"bond", wrong}}), DOPPIO_INVALID_TYPE);
}

TEST(Handles, ADestroyedOneStaysDeadWhileItsMemoryIsReused) {
  std::set<doppio_handle> seen;
  doppio_handle previous = create("VelocityVerlet");
  for (int round = 0; round < 2000; ++round) {
    check(doppio_destroy(previous));
    doppio_handle next = create("VelocityVerlet");
    ASSERT_TRUE(seen.insert(next).second);
    ASSERT_EQ(doppio_destroy(previous), DOPPIO_INVALID_HANDLE);
    previous = next;
  }
}

TEST(Handles, ACopyOfAReleasedResultIsNotFollowed) {
  Dimer dimer;
  doppio_value copy = dimer.ids;
  check(doppio_release(&dimer.ids));
  EXPECT_STATUS(doppio_release(&dimer.ids), DOPPIO_SUCCESS);
  EXPECT_STATUS(try_call(dimer.particles, "read_pos", {{"id", copy}}), DOPPIO_INVALID_HANDLE);
  EXPECT_STATUS(doppio_release(&copy), DOPPIO_INVALID_HANDLE);
}

TEST(Statuses, NullPointers) {
  Dimer const dimer;
  doppio_handle made = nullptr;
  doppio_value result{};
  int number = 0;
  for (doppio_status const status : {
           doppio_version(&number, nullptr, &number),
           doppio_initialize(nullptr),
           doppio_initialize_on(0, nullptr),
           doppio_create(nullptr, 0, nullptr, &made),
           doppio_create("VelocityVerlet", 0, nullptr, nullptr),
           doppio_create("System", 1, nullptr, &made),
           doppio_get(dimer.system, nullptr, &result),
           doppio_get(dimer.system, "time", nullptr),
           doppio_set(dimer.system, nullptr, doppio_real(1)),
           doppio_set(dimer.system, "math_mode", doppio_text(nullptr)),
           doppio_set(dimer.system, "box_l", doppio_real_vector(3, nullptr)),
           doppio_set(dimer.system, "box_l", doppio_list(3, nullptr)),
           doppio_call(dimer.system, nullptr, 0, nullptr, &result),
           doppio_class_name(dimer.system, nullptr),
           doppio_help("System", nullptr),
           doppio_release(nullptr),
       }) {
    EXPECT_STATUS(status, DOPPIO_NULL_POINTER);
  }
  EXPECT_EQ(number, 0);
}

TEST(Statuses, UnknownNamesSuggestTheNearest) {
  Dimer const dimer;
  doppio_handle made = nullptr;
  doppio_value result = doppio_integer(42);
  EXPECT_STATUS(try_create("Sytem", {}, &made), DOPPIO_INVALID_ARGUMENT);
  EXPECT_TRUE(last_error_has("'System'"));
  EXPECT_STATUS(doppio_get(dimer.system, "timestep", &result), DOPPIO_INVALID_ARGUMENT);
  EXPECT_TRUE(last_error_has("'time_step'"));
  EXPECT_STATUS(try_call(dimer.system, "volum", {}, &result), DOPPIO_INVALID_ARGUMENT);
  EXPECT_TRUE(last_error_has("'volume'"));
  EXPECT_STATUS(try_call(dimer.integrator, "run", {{"step", result}}), DOPPIO_INVALID_ARGUMENT);
  EXPECT_TRUE(last_error_has("'steps'"));
  EXPECT_STATUS(doppio_help("Sytem", &result), DOPPIO_INVALID_ARGUMENT);
  EXPECT_STATUS(doppio_help(std::string(5000, 'x').c_str(), &result), DOPPIO_INVALID_ARGUMENT);
  EXPECT_EQ(result.integer, 42);
}

TEST(Statuses, BadArgumentLists) {
  Dimer const dimer;
  auto const one = doppio_integer(1);
  for (doppio_status const status : {
           doppio_call(dimer.system, "volume", -1, nullptr, nullptr),
           try_call(dimer.system, "volume", {{nullptr, one}}),
           try_call(dimer.system, "number_of_particles"),
           try_call(dimer.integrator, "run", {{"steps", one}, {"steps", one}}),
           try_call(dimer.integrator, "run", {{"reuse_forces", one}, {nullptr, one}}),
           doppio_set(dimer.system, "max_cut_bonded", one),
       }) {
    EXPECT_STATUS(status, DOPPIO_INVALID_ARGUMENT);
  }
  EXPECT_EQ(get(dimer.system, "time").real, 0);
}

TEST(Statuses, ABadValueChangesNothing) {
  Dimer const dimer;
  std::array const edges{7.0, 8.0, 9.0, std::nan(""), -1.0, 1.0, 1.0};
  auto const* const bytes = reinterpret_cast<char const*>(edges.data());
  std::int64_t const huge = std::int64_t{1} << 32U;
  doppio_value endless{};
  endless = doppio_list(1, &endless);
  for (doppio_value const& value : {
           doppio_none(),
           doppio_text("big"),
           doppio_real_vector(2, edges.data()),
           doppio_real_vector(3, &edges[1]),
           doppio_real_vector(3, &edges[4]),
           doppio_real_vector(-3, edges.data()),
           doppio_real_vector(std::numeric_limits<std::int64_t>::max(), edges.data()),
           doppio_real_matrix(huge, huge, edges.data()),
           doppio_list(-1, &endless),
           endless,
           doppio_value{.type = 99},
           doppio_value{.type = DOPPIO_TYPE_REAL, .dimensions = 5, .data = bytes},
           doppio_value{.type = DOPPIO_TYPE_REAL, .dimensions = -1, .data = bytes},
           doppio_value{.type = DOPPIO_TYPE_TEXT, .dimensions = 1, .shape = {3}, .data = bytes},
           doppio_value{.type = DOPPIO_TYPE_REAL, .dimensions = 1, .shape = {3}, .data = bytes + 1},
       }) {
    EXPECT_STATUS(doppio_set(dimer.system, "box_l", value), DOPPIO_INVALID_ARGUMENT);
    EXPECT_TRUE(last_error_has("box_l")) << doppio_last_error();
  }
  EXPECT_EQ(elements_of<double>(get(dimer.system, "box_l")), std::vector<double>(3, 10));
}

TEST(Statuses, AWrongState) {
  Dimer const dimer;
  int is_root = 0;
  EXPECT_STATUS(doppio_initialize(&is_root), DOPPIO_INVALID_STATE);
  EXPECT_STATUS(try_call(dimer.particles, "read_pos", {{"id", doppio_integer(5)}}),
                DOPPIO_INVALID_STATE);
}

TEST(Statuses, ABrokenBondLeavesTheSystemUsable) {
  Dimer const dimer;
  auto const break_at = [&](double length) {
    doppio_handle bond =
        create("HarmonicBond",
               {{"k", doppio_real(2)}, {"r_0", doppio_real(1)}, {"r_cut", doppio_real(length)}});
    call(dimer.bonds, "set", {{"bond_id", doppio_integer(0)}, {"bond", doppio_object(bond)}});
  };
  break_at(1.2);
  EXPECT_STATUS(dimer.run(10), DOPPIO_EXCEPTION);
  EXPECT_TRUE(last_error_has("bond")) << doppio_last_error();
  break_at(2);
  EXPECT_STATUS(dimer.run(10), DOPPIO_SUCCESS);
}

TEST(Statuses, TheirNumbersAreFixedForEver) {
#define EXPECT_NUMBER(status, number) \
  EXPECT_EQ(status, number);          \
  EXPECT_STREQ(doppio_status_name(number), #status)
  EXPECT_NUMBER(DOPPIO_SUCCESS, 0);
  EXPECT_NUMBER(DOPPIO_NULL_POINTER, 1);
  EXPECT_NUMBER(DOPPIO_INVALID_HANDLE, 2);
  EXPECT_NUMBER(DOPPIO_INVALID_TYPE, 3);
  EXPECT_NUMBER(DOPPIO_INVALID_ARGUMENT, 4);
  EXPECT_NUMBER(DOPPIO_INVALID_STATE, 5);
  EXPECT_NUMBER(DOPPIO_NO_DEVICE, 6);
  EXPECT_NUMBER(DOPPIO_UNSUPPORTED_ARCHITECTURE, 7);
  EXPECT_NUMBER(DOPPIO_HOME_NOT_FOUND, 8);
  EXPECT_NUMBER(DOPPIO_OUT_OF_MEMORY, 9);
  EXPECT_NUMBER(DOPPIO_EXCEPTION, 10);
  EXPECT_NUMBER(DOPPIO_UNKNOWN_ERROR, 11);
  EXPECT_STREQ(doppio_status_name(-1), "");
  EXPECT_STREQ(doppio_status_name(1000), "");
}

}  // namespace
}  // namespace doppio::test
