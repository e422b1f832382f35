#pragma once

#include "base/error.hpp"
#include "script_interface/object/value.hpp"

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace doppio::script {

/// What a parameter or an argument holds.
struct Type {
  static constexpr int scalar = 0;
  static constexpr int any_length = -1;

  ValueKind kind = ValueKind::none;  ///< `none` admits every value; its receiver then checks it
  int length = scalar;               ///< for booleans, integers and reals
};

/// The numbers that a field admits. NaN and the infinities are never among them.
struct Range {
  double lowest = std::numeric_limits<double>::lowest();
  double highest = std::numeric_limits<double>::max();
  ErrorKind refusal = ErrorKind::invalid_value;

  bool contains(double number) const { return number >= lowest && number <= highest; }

  /// Throws unless all numbers of `array` are in the range.
  void check(Array const& array, std::string_view name) const;
};

inline constexpr Range non_negative{.lowest = 0};
inline constexpr Range positive{.lowest = std::numeric_limits<double>::min()};

/// The one declaration of a parameter or an argument.
struct Field {
  std::string name;
  std::string help;
  Range range = {};
  /// Stands in for a value that is not given. Without one the field is required; if it is None,
  /// the field may be None.
  std::optional<Value> fallback = {};
  Type type = {};

  /// Checks `value`, and gives it the one form that the type has: an int becomes a real where a
  /// real is wanted, and a list becomes an array.
  Value admit(Value value) const;

  /// For documentation: "3 floats, > 0".
  std::string summary() const;
};

/// The same fields, any of which may be left out and is then None. The help of each tells its
/// default, or `if_required`.
std::vector<Field> optional_fields(std::vector<Field> fields, std::string_view if_required = "");

using Keywords = Record;

/// One admitted value for each of `fields`, from the arguments of a call to `callee`.
List bind(std::span<Field const> fields, List positional, Keywords keywords,
          std::string_view callee);

}  // namespace doppio::script
