#include "script_interface/object/value.hpp"

#include "base/error.hpp"
#include "script_interface/object/object.hpp"

#include <algorithm>
#include <span>

namespace doppio::script {
namespace {

template <ArrayElement T>
constexpr char const* plural = std::same_as<T, bool>     ? "booleans"
                               : std::same_as<T, double> ? "numbers"
                                                         : "integers";

/// The shape that nested lists have if they are even, judged by their first members.
Shape leading_shape(Value const& value, std::string_view name) {
  Shape shape;
  auto const extend = [&](std::size_t extent) {
    if (shape.size() == max_dimensions) {
      fail(ErrorKind::invalid_argument, name, " is nested too deeply");
    }
    shape.push_back(extent);
  };
  Value const* inner = &value;
  while (auto const* list = inner->as_if<List>()) {
    extend(list->size());
    if (list->empty()) return shape;
    inner = &list->front();
  }
  if (auto const* array = inner->as_if<Array>()) std::ranges::for_each(array->shape(), extend);
  return shape;
}

/// Copies the numbers of a value into a buffer, and checks their type and nesting on the way.
template <ArrayElement T> class Flattener {
 public:
  Flattener(T* output, std::string_view name) : output_(output), name_(name) {}

  void append(Value const& value, std::span<std::size_t const> shape) {
    if (auto const* list = value.as_if<List>()) {
      require_even(!shape.empty() && list->size() == shape.front());
      for (Value const& member : *list) append(member, shape.subspan(1));
    } else if (auto const* array = value.as_if<Array>()) {
      require_even(std::ranges::equal(array->shape(), shape));
      array->visit([&](auto numbers) {
        for (auto const number : numbers) append_number(number);
      });
    } else {
      require_even(shape.empty());
      append_scalar(value);
    }
  }

 private:
  void append_scalar(Value const& value) {
    if (auto const* real = value.as_if<double>()) return append_number(*real);
    if (auto const* integer = value.as_if<std::int64_t>()) return append_number(*integer);
    if (auto const* flag = value.as_if<bool>()) return append_number(*flag);
    reject(value);
  }

  template <ArrayElement Number> void append_number(Number number) {
    constexpr bool is_integer = std::same_as<Number, std::int64_t>;
    bool fits = std::same_as<Number, T> || (is_integer && std::same_as<T, double>);
    if constexpr (is_integer && std::same_as<T, bool>) fits = number == 0 || number == 1;
    if (!fits) reject(number);
    *output_++ = static_cast<T>(number);
  }

  void require_even(bool even) const {
    if (!even) fail(ErrorKind::invalid_argument, "the rows of ", name_, " differ in length");
  }

  [[noreturn]] void reject(Value const& value) const {
    fail(ErrorKind::invalid_argument, name_, " takes ", plural<T>, ", not ", describe(value));
  }

  T* output_;
  std::string_view name_;
};

template <ArrayElement T> Array flatten(Value const& value, std::string_view name) {
  Array result(dtype_of<T>, leading_shape(value, name));
  Shape const& shape = result.shape();
  Flattener<T>(result.writable<T>().data(), name).append(value, {shape.data(), shape.size()});
  return result;
}

}  // namespace

Value const* find(Record const& record, std::string_view name) {
  auto const found = std::ranges::find(record, name, &Record::value_type::first);
  return found == record.end() ? nullptr : &found->second;
}

Value const& entry_of(Record const& record, std::string_view name) {
  Value const* const found = find(record, name);
  if (found == nullptr) fail(ErrorKind::invalid_value, "the entry '", name, "' is missing");
  return *found;
}

Value owned(Value const& value) {
  if (auto const* const array = value.as_if<Array>()) {
    return array->visit([&]<class T>(std::span<T const> numbers) {
      return Array::copy_of<T>(numbers, array->shape());
    });
  }
  if (auto const* const list = value.as_if<List>()) {
    List copy(list->size());
    std::ranges::transform(*list, copy.begin(), owned);
    return copy;
  }
  if (auto const* const record = value.as_if<Record>()) {
    Record copy;
    for (auto const& [name, member] : *record) copy.emplace_back(name, owned(member));
    return copy;
  }
  return value;
}

std::string describe(Value const& value) {
  switch (value.kind()) {
    case ValueKind::none:
      return "None";
    case ValueKind::boolean:
      return value.as<bool>() ? "True" : "False";
    case ValueKind::integer:
      return concat("the integer ", value.as<std::int64_t>());
    case ValueKind::real:
      return concat("the floating-point number ", value.as<double>());
    case ValueKind::text:
      return concat("the text '", value.as<std::string>(), "'");
    case ValueKind::array:
      return "an array of shape " + to_text(value.as<Array>().shape());
    case ValueKind::object:
      return "a " + value.as<ObjectRef>()->class_info().name;
    case ValueKind::list:
      return concat("a list of length ", value.as<List>().size());
    case ValueKind::record:
      return "a dict";
  }
  return {};
}

Array to_array(Value const& value, Dtype dtype, std::string_view name) {
  if (auto const* array = value.as_if<Array>(); array != nullptr && array->dtype() == dtype) {
    return *array;
  }
  if (dtype == Dtype::boolean) return flatten<bool>(value, name);
  if (dtype == Dtype::integer) return flatten<std::int64_t>(value, name);
  return flatten<double>(value, name);
}

Value unwrap_scalar(Array array) {
  if (!array.shape().empty()) return array;
  return array.visit([](auto numbers) { return Value(numbers.front()); });
}

std::optional<Dtype> numeric_type(ValueKind kind) {
  if (kind == ValueKind::boolean) return Dtype::boolean;
  if (kind == ValueKind::integer) return Dtype::integer;
  if (kind == ValueKind::real) return Dtype::real;
  return std::nullopt;
}

}  // namespace doppio::script
