#include "script_interface/object/field.hpp"

#include "base/error.hpp"
#include "script_interface/object/spelling.hpp"

#include <algorithm>
#include <array>
#include <boost/container/small_vector.hpp>
#include <cmath>
#include <functional>
#include <iomanip>
#include <numeric>

namespace doppio::script {
namespace {

std::string to_text(Range const& range) {
  bool const has_lowest = range.lowest > Range{}.lowest;
  std::string text;
  if (has_lowest) {
    text = range.lowest == positive.lowest ? "> 0"
                                           : concat(">= ", std::setprecision(16), range.lowest);
  }
  if (range.highest < Range{}.highest) {
    text += concat(has_lowest ? " and " : "", "<= ", std::setprecision(16), range.highest);
  }
  return text;
}

std::string to_text(Type const& type) {
  static constexpr std::array names{"value", "bool",   "int",  "float", "str",
                                    "array", "object", "list", "dict"};
  std::string name = names.at(static_cast<std::size_t>(type.kind));
  if (type.length == Type::scalar) return name;
  if (type.length == Type::any_length) return "list of " + name + "s";
  return concat(type.length, " ", name, "s");
}

bool has_length(Array const& array, int length) {
  if (length == Type::scalar) return array.shape().empty();
  return array.shape().size() == 1 &&
         (length == Type::any_length || std::cmp_equal(array.size(), length));
}

/// True for the usual case of a scalar that can be taken as it is.
bool is_admissible_scalar(Field const& field, Value const& value) {
  if (field.type.length != Type::scalar || value.kind() != field.type.kind) return false;
  if (auto const* real = value.as_if<double>()) return field.range.contains(*real);
  auto const* integer = value.as_if<std::int64_t>();
  return integer == nullptr || field.range.contains(static_cast<double>(*integer));
}

/// The usual cases, at the speed of memory: any finite reals, and integers from zero on.
template <class T> bool plainly_holds(Range const& range, std::span<T const> numbers) {
  if constexpr (std::is_same_v<T, double>) {
    return range.lowest == Range().lowest && range.highest == Range().highest &&
           std::isfinite(std::reduce(numbers.begin(), numbers.end()));
  } else {
    auto const bits =
        std::reduce(numbers.begin(), numbers.end(), std::int64_t{0}, std::bit_or<std::int64_t>());
    return bits >= 0 && range.contains(0) && range.contains(static_cast<double>(bits));
  }
}

std::size_t index_of(std::span<Field const> fields, std::string const& name,
                     std::string_view callee) {
  auto const field = std::ranges::find(fields, name, &Field::name);
  if (field != fields.end()) return static_cast<std::size_t>(field - fields.begin());
  std::vector<std::string> names;
  for (Field const& known : fields) names.push_back(known.name);
  fail(ErrorKind::invalid_argument, callee, "() has no argument '", name, "'",
       spelling_hint(name, names));
}

}  // namespace

void Range::check(Array const& array, std::string_view name) const {
  array.visit([&](auto numbers) {
    if (plainly_holds(*this, numbers)) return;
    auto const bad = std::ranges::find_if_not(
        numbers, [this](auto number) { return contains(static_cast<double>(number)); });
    if (bad == numbers.end()) return;
    bool const finite = std::isfinite(static_cast<double>(*bad));
    std::string place;
    if (array.shape().size() > 1) {
      auto const index = static_cast<std::size_t>(bad - numbers.begin());
      place = concat(" (in row ", index / (array.size() / array.shape().front()), ")");
    }
    fail(refusal, name, " must be ", finite ? to_text(*this) : "finite", ", not ", *bad, place);
  });
}

Value Field::admit(Value value) const {
  if (value.is_none() && fallback && fallback->is_none()) return value;
  if (type.kind == ValueKind::none || is_admissible_scalar(*this, value)) return value;
  if (auto const dtype = numeric_type(type.kind)) {
    Array array = to_array(value, *dtype, name);
    if (has_length(array, type.length)) {
      range.check(array, name);
      return unwrap_scalar(std::move(array));
    }
  }
  fail(ErrorKind::invalid_argument, name, " must be of type '", to_text(type), "', not ",
       describe(value));
}

std::string Field::summary() const {
  std::string const limits = to_text(range);
  return to_text(type) + (limits.empty() ? "" : ", " + limits);
}

std::vector<Field> optional_fields(std::vector<Field> fields, std::string_view if_required) {
  for (Field& field : fields) {
    if (!field.fallback) {
      field.help += if_required;
    } else if (auto const* const real = field.fallback->as_if<double>()) {
      field.help += concat(" Default: ", *real, ".");
    } else if (auto const* const integer = field.fallback->as_if<std::int64_t>()) {
      field.help += concat(" Default: ", *integer, ".");
    }
    field.fallback = Value();
  }
  return fields;
}

List bind(std::span<Field const> fields, List positional, Keywords keywords,
          std::string_view callee) {
  if (positional.size() > fields.size()) {
    fail(ErrorKind::invalid_argument, callee, "() takes at most ", fields.size(),
         " arguments, not ", positional.size());
  }
  boost::container::small_vector<bool, 32> given(positional.size(), true);
  given.resize(fields.size(), false);
  List values = std::move(positional);
  values.resize(fields.size());
  for (auto& [name, value] : keywords) {
    std::size_t const index = index_of(fields, name, callee);
    if (std::exchange(given[index], true)) {
      fail(ErrorKind::invalid_argument, callee, "() got the argument '", name, "' twice");
    }
    values[index] = std::move(value);
  }
  for (std::size_t index = 0; index < fields.size(); ++index) {
    Field const& field = fields[index];
    if (given[index]) {
      if (field.type.kind != ValueKind::none) values[index] = field.admit(std::move(values[index]));
    } else if (!field.fallback) {
      fail(ErrorKind::invalid_argument, callee, "() needs the argument '", field.name, "'");
    } else if (!field.fallback->is_none()) {
      values[index] = field.admit(*field.fallback);
    }
  }
  return values;
}

}  // namespace doppio::script
