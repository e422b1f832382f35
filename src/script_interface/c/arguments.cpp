#include "script_interface/c/arguments.hpp"

#include "script_interface/c/status.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace doppio::c {
namespace {

using script::Array;
using script::Dtype;
using script::Shape;

static_assert(DOPPIO_MAX_DIMENSIONS <= script::max_dimensions);

/// Also what stops a list that contains itself.
constexpr int deepest_nesting = 8;
/// More than any machine holds, and too few to overflow a count of bytes.
constexpr std::int64_t most_elements = std::int64_t{1} << 48U;

/// The elements behind the first `dimensions` extents of a value.
template <class T>
std::span<T const> elements(doppio_value const& value, int dimensions, std::string_view name) {
  std::int64_t count = 1;
  bool empty = false;
  for (std::int64_t const extent : std::span(value.shape).first(dimensions)) {
    if (extent < 0 || extent > most_elements / count) {
      fail(ErrorKind::invalid_argument, name, " cannot have an extent of ", extent);
    }
    count *= std::max<std::int64_t>(extent, 1);
    empty = empty || extent == 0;
  }
  if (empty) return {};
  if (value.data == nullptr) throw Misuse(DOPPIO_NULL_POINTER, concat(name, " has null data"));
  if (reinterpret_cast<std::uintptr_t>(value.data) % alignof(T) != 0) {
    fail(ErrorKind::invalid_argument, "the data of ", name, " are not aligned");
  }
  return {static_cast<T const*>(value.data), static_cast<std::size_t>(count)};
}

Array read_array(doppio_value const& value, std::string_view name) {
  int const dimensions = value.dimensions;
  if (dimensions < 0 || dimensions > DOPPIO_MAX_DIMENSIONS) {
    fail(ErrorKind::invalid_argument, name, " cannot have ", dimensions, " dimensions");
  }
  Shape const shape(value.shape, value.shape + dimensions);
  switch (value.type) {
    case DOPPIO_TYPE_BOOLEAN:  // copied, since C has more ways to say true than a bool may hold
      return Array::copy_of<bool>(elements<std::uint8_t>(value, dimensions, name), shape);
    case DOPPIO_TYPE_INTEGER:
      return Array::borrow(Dtype::integer, shape,
                           elements<std::int64_t>(value, dimensions, name).data());
    case DOPPIO_TYPE_REAL:
      return Array::borrow(Dtype::real, shape, elements<double>(value, dimensions, name).data());
    default:
      fail(ErrorKind::invalid_argument, name, " has dimensions, but not the type of an array");
  }
}

}  // namespace

Arguments::Arguments(int count, doppio_argument const* arguments) {
  if (count < 0) fail(ErrorKind::invalid_argument, "count must be >= 0, not ", count);
  if (count > 0) non_null(arguments, "arguments");
  for (auto const& [name, value] : std::span(arguments, count)) {
    if (name != nullptr) {
      keywords.emplace_back(name, read(value, name, 0));
    } else if (keywords.empty()) {
      positional.push_back(read(value, "argument " + std::to_string(positional.size() + 1), 0));
    } else {
      fail(ErrorKind::invalid_argument, "an argument without a name follows '",
           keywords.back().first, "'");
    }
  }
}

Arguments::Arguments(doppio_value const& value, std::string_view name) {
  positional.push_back(read(value, name, 0));
}

script::Value Arguments::read(doppio_value const& value, std::string_view name, int depth) {
  if (value.type != DOPPIO_TYPE_OBJECT && value.handle != nullptr) {
    results_.push_back(handles::memory(value.handle, name));
  }
  if (value.dimensions != 0) return read_array(value, name);
  switch (value.type) {
    case DOPPIO_TYPE_NONE:
      return {};
    case DOPPIO_TYPE_BOOLEAN:
      return value.integer != 0;
    case DOPPIO_TYPE_INTEGER:
      return value.integer;
    case DOPPIO_TYPE_REAL:
      return value.real;
    case DOPPIO_TYPE_TEXT:
      return static_cast<char const*>(non_null(value.data, name));
    case DOPPIO_TYPE_OBJECT:
      return handles::object(value.handle, name);
    case DOPPIO_TYPE_LIST:
      return read_list(value, name, depth);
    default:
      fail(ErrorKind::invalid_argument, name, " has the unknown type ", value.type);
  }
}

script::List Arguments::read_list(doppio_value const& list, std::string_view name, int depth) {
  if (depth > deepest_nesting) fail(ErrorKind::invalid_argument, name, " is nested too deeply");
  auto const members = elements<doppio_value>(list, 1, name);
  script::List values;
  values.reserve(members.size());
  for (doppio_value const& member : members) values.push_back(read(member, name, depth + 1));
  return values;
}

}  // namespace doppio::c
