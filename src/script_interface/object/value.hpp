#pragma once

#include "script_interface/object/array.hpp"

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace doppio::script {

class Object;
class Value;
using ObjectRef = std::shared_ptr<Object>;
using List = std::vector<Value>;
/// Values with names, in an order.
using Record = std::vector<std::pair<std::string, Value>>;

enum class ValueKind : std::uint8_t {
  none,
  boolean,
  integer,
  real,
  text,
  array,
  object,
  list,
  record
};

/// Whatever a script can pass to an object, or get back from it.
class Value {
 public:
  Value() = default;
  // NOLINTBEGIN(google-explicit-constructor): a Value stands in for each of these.
  template <std::same_as<bool> Bool> Value(Bool flag) : content_(flag) {}
  template <std::integral Integer>
    requires(!std::same_as<Integer, bool>)
  Value(Integer number) : content_(static_cast<std::int64_t>(number)) {}
  Value(double number) : content_(number) {}
  Value(std::string text) : content_(std::move(text)) {}
  Value(std::string_view text) : content_(std::string(text)) {}
  Value(char const* text) : content_(std::string(text)) {}
  Value(Array array) : content_(std::move(array)) {}
  Value(ObjectRef object) : content_(std::move(object)) {}
  Value(List list) : content_(std::move(list)) {}
  Value(Record record) : content_(std::move(record)) {}
  // NOLINTEND(google-explicit-constructor)

  ValueKind kind() const { return static_cast<ValueKind>(content_.index()); }
  bool is_none() const { return kind() == ValueKind::none; }

  template <class T> T const& as() const { return std::get<T>(content_); }
  template <class T> T const* as_if() const { return std::get_if<T>(&content_); }

 private:
  // In the order of ValueKind.
  std::variant<std::monostate, bool, std::int64_t, double, std::string, Array, ObjectRef, List,
               Record>
      content_;
};

/// Null if the record has no such entry.
Value const* find(Record const& record, std::string_view name);
/// Throws if it has none.
Value const& entry_of(Record const& record, std::string_view name);

/// A copy that borrows no memory, and so may be kept after a call.
Value owned(Value const& value);

/// Names a value in an error message: `the integer 3`, `an array of shape (2,)`.
std::string describe(Value const& value);

/// A number, an array or evenly nested lists of these, as an array of `dtype`. An array that
/// already has this type is not copied. Integers pass as reals, and 0 and 1 as booleans; nothing
/// else is converted. Errors speak of the value as `name`.
Array to_array(Value const& value, Dtype dtype, std::string_view name);

/// The array, or its one number if it has no axis.
Value unwrap_scalar(Array array);

/// That of an array of such values; empty unless they are booleans, integers or reals.
std::optional<Dtype> numeric_type(ValueKind kind);

}  // namespace doppio::script
