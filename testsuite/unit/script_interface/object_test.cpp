#include "counter.hpp"
#include "script_interface/dispatch/dispatcher.hpp"
#include "script_interface/object/given_arguments.hpp"
#include "script_interface/object/spelling.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

namespace doppio::script::testing {
namespace {

template <class T> Field field_for(Range range = {}) { return field_of<T>("x", "", range); }

ErrorKind refusal(Field const& field, Value const& value) {
  return error_of([&] { field.admit(value); }).kind();
}

TEST(ToArray, FlattensListsAndArraysInRowOrder) {
  Array const row = Array::copy_of<std::int64_t>(std::array{3, 4});
  Array const array = to_array(List{List{1, 2.5}, row}, Dtype::real, "x");
  EXPECT_EQ(array.shape(), (Shape{2, 2}));
  EXPECT_TRUE(std::ranges::equal(array.elements<double>(), std::array{1.0, 2.5, 3.0, 4.0}));
}

TEST(ToArray, DoesNotCopyAnArrayOfTheRightType) {
  std::array const numbers{1.0, 2.0};
  Value const borrowed = Array::borrow(Dtype::real, {2}, numbers.data());
  EXPECT_EQ(to_array(borrowed, Dtype::real, "x").data(), numbers.data());
}

TEST(ToArray, RefusesUnevenOrDeepLists) {
  Value deep = 1;
  for (int depth = 0; depth < 5; ++depth) deep = List(1, deep);
  for (Value const& bad : List{List{List{1, 2}, List{3, 4, 5}}, List{1, List{2, 3}}, deep}) {
    EXPECT_EQ(error_of([&] { to_array(bad, Dtype::real, "x"); }).kind(),
              ErrorKind::invalid_argument);
  }
}

TEST(Field, TakesAnIntegerForARealButNotTheReverse) {
  EXPECT_EQ(field_for<double>().admit(2).as<double>(), 2.0);
  EXPECT_EQ(refusal(field_for<int>(), 2.0), ErrorKind::invalid_argument);
  EXPECT_EQ(refusal(field_for<double>(), "2"), ErrorKind::invalid_argument);
  EXPECT_EQ(refusal(field_for<double>(), Value()), ErrorKind::invalid_argument);
}

TEST(Field, TakesZeroAndOneAsBooleans) {
  using Flags = std::array<bool, 3>;
  EXPECT_EQ(decode<Flags>(field_for<Flags>().admit(List{0, true, 1})), (Flags{false, true, true}));
  EXPECT_EQ(refusal(field_for<Flags>(), List{0, 1, 2}), ErrorKind::invalid_argument);
  EXPECT_EQ(refusal(field_for<Flags>(), List{0, 1}), ErrorKind::invalid_argument);
}

TEST(Field, RefusesNumbersOutOfRange) {
  using Limits = std::numeric_limits<double>;
  EXPECT_EQ(refusal(field_for<double>(), Limits::quiet_NaN()), ErrorKind::invalid_value);
  EXPECT_EQ(refusal(field_for<std::vector<double>>(), List{1, Limits::infinity()}),
            ErrorKind::invalid_value);
  EXPECT_EQ(refusal(field_for<double>(positive), 0), ErrorKind::invalid_value);
  EXPECT_EQ(field_for<double>(non_negative).admit(0).as<double>(), 0.0);
  EXPECT_EQ(refusal(field_for<int>(), std::int64_t{1} << 31U), ErrorKind::invalid_value);
}

TEST(Spelling, SuggestsTheNearestNameOrListsAll) {
  std::vector<std::string> const known{"time", "time_step", "q"};
  EXPECT_EQ(spelling_hint("timestep", known), "; did you mean 'time_step'?");
  EXPECT_EQ(spelling_hint("charge", known), "; did you mean 'q'?");
  EXPECT_EQ(spelling_hint("colour", known), "; valid are time, time_step, q");
}

class SerialCalls : public ::testing::Test {
 protected:
  SerialCalls() { add_counter_class(registry); }

  Class const& table() const { return registry.find("Counter"); }
  ObjectRef make(List arguments = {}) {
    return dispatcher->call(*table().constructor, nullptr, std::move(arguments)).as<ObjectRef>();
  }
  double total(ObjectRef const& counter) {
    return dispatcher->call(*table().parameter("total").get, counter.get()).as<double>();
  }

  Registry registry;
  std::unique_ptr<Dispatcher> dispatcher = make_serial_dispatcher();
};

TEST_F(SerialCalls, BindArgumentsByPositionNameAndDefault) {
  ObjectRef const counter = make({1});
  dispatcher->call(table().method("add"), counter.get(), {List{1, 2}});
  dispatcher->call(table().method("add"), counter.get(), {}, {{"times", 2}, {"terms", List{4, 1}}});
  EXPECT_EQ(total(counter), 14);
  EXPECT_EQ(total(make()), 0);
}

TEST_F(SerialCalls, ChangeNothingWithBadArguments) {
  ObjectRef const counter = make({1});
  auto const add = [&](List const& positional, Keywords const& keywords) {
    return error_of(
        [&] { dispatcher->call(table().method("add"), counter.get(), positional, keywords); });
  };
  Value const terms = List{1, 2};
  EXPECT_TRUE(mentions(add({}, {}), "needs the argument 'terms'"));
  EXPECT_TRUE(mentions(add({terms}, {{"tmes", 1}}), "did you mean 'times'?"));
  EXPECT_TRUE(mentions(add({terms}, {{"terms", terms}}), "twice"));
  EXPECT_TRUE(mentions(add({terms, 1, 1}, {}), "at most 2"));
  EXPECT_EQ(add({terms, 0}, {}).kind(), ErrorKind::invalid_value);
  EXPECT_EQ(total(counter), 1);
}

TEST_F(SerialCalls, RefuseAMissingObject) {
  EXPECT_EQ(error_of([&] { total(nullptr); }).kind(), ErrorKind::invalid_argument);
}

TEST_F(SerialCalls, TablesDescribeTheClass) {
  EXPECT_EQ(table().parameter("total").field.summary(), "float, >= 0");
  EXPECT_NE(table().parameter("total").set, nullptr);
  EXPECT_EQ(table().parameter("twice").set, nullptr);
  EXPECT_EQ(registry.names("test"), std::vector<std::string>{"Counter"});
  EXPECT_TRUE(mentions(error_of([&] { registry.find("Countr"); }), "did you mean 'Counter'?"));
  EXPECT_TRUE(mentions(error_of([&] { table().method("ad"); }), "did you mean 'add'?"));
}

}  // namespace
}  // namespace doppio::script::testing
