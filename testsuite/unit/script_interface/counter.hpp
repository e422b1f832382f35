#pragma once

#include "base/error.hpp"
#include "script_interface/object/class_builder.hpp"

#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

namespace doppio::script::testing {

/// A small class for tests of the object layer.
class Counter : public Object {
 public:
  explicit Counter(double start) : total(start) { ++alive; }
  Counter(Counter const&) = delete;
  Counter& operator=(Counter const&) = delete;
  ~Counter() override { --alive; }

  void add(std::vector<double> const& terms, int times) {
    total += times * std::accumulate(terms.begin(), terms.end(), 0.0);
  }

  static inline int alive = 0;
  double total;
  std::shared_ptr<Counter> partner;
};

inline ClassBuilder<Counter> add_counter_class(Registry& registry) {
  ClassBuilder<Counter> builder(registry, {"Counter", "test", "Sums numbers."});
  builder.constructor<double>({{"start", "The first total.", non_negative, 0}})
      .parameter(
          {"total", "The sum so far.", non_negative}, [](Counter& self) { return self.total; },
          [](Counter& self, double total) { self.total = total; })
      .read_only({"twice", "Twice the total."}, [](Counter& self) { return 2 * self.total; })
      .method({"add", "Adds.", Dispatch::replicated, {{"terms", ""}, {"times", "", positive, 1}}},
              &Counter::add)
      .method({"hold", "Keeps another alive.", Dispatch::replicated, {{"partner", ""}}},
              [](Counter& self, std::optional<std::shared_ptr<Counter>> const& partner) {
                self.partner = partner.value_or(nullptr);
              });
  return builder;
}

/// The error that `action` throws; the test fails if there is none.
template <class Action> Error error_of(Action const& action) {
  try {
    action();
  } catch (Error const& error) {
    return error;
  }
  ADD_FAILURE() << "nothing was thrown";
  return {ErrorKind::internal, ""};
}

inline bool mentions(Error const& error, std::string const& text) {
  return std::string(error.what()).find(text) != std::string::npos;
}

}  // namespace doppio::script::testing
