#pragma once

#include "base/error.hpp"
#include "script_interface/object/object.hpp"

#include <array>
#include <concepts>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace doppio::script {

/// Connects a C++ type with script values. `declare` completes a field that holds the type,
/// `decode` reads a value that this field has admitted, and `encode` makes a value.
template <class T> struct Codec;

template <class T> Value encode(T&& value) {
  return Codec<std::remove_cvref_t<T>>::encode(std::forward<T>(value));
}

template <class T> decltype(auto) decode(Value const& value) {
  return Codec<std::remove_cvref_t<T>>::decode(value);
}

/// The element type of arrays that stands for the number type T.
template <class T>
using ElementFor = std::conditional_t<std::same_as<T, bool>, bool,
                                      std::conditional_t<std::integral<T>, std::int64_t, double>>;

template <class T>
  requires std::is_arithmetic_v<T>
struct Codec<T> {
  static void declare(Field& field) {
    field.type.kind = Value(T{}).kind();
    if constexpr (std::integral<T> && !std::same_as<T, bool> && sizeof(T) < 8) {
      field.range.lowest = std::max<double>(field.range.lowest, std::numeric_limits<T>::lowest());
      field.range.highest = std::min<double>(field.range.highest, std::numeric_limits<T>::max());
    }
  }
  static T decode(Value const& value) { return static_cast<T>(value.as<ElementFor<T>>()); }
  static Value encode(T number) { return number; }
};

/// Types that a Value holds as they are.
template <class T, ValueKind kind> struct PlainCodec {
  static void declare(Field& field) { field.type.kind = kind; }
  static T const& decode(Value const& value) { return value.as<T>(); }
  static Value encode(T content) { return content; }
};
template <> struct Codec<std::string> : PlainCodec<std::string, ValueKind::text> {};
template <> struct Codec<Array> : PlainCodec<Array, ValueKind::array> {};
template <> struct Codec<List> : PlainCodec<List, ValueKind::list> {};

template <> struct Codec<Record> : PlainCodec<Record, ValueKind::record> {};

template <> struct Codec<Value> {
  static void declare(Field& /*field*/) {}
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): arguments outlive their call
  static Value const& decode(Value const& value) { return value; }
  static Value encode(Value value) { return value; }
};

/// A vector of N numbers of type T that has `operator[]`.
template <class Vector, class T, int N> struct FixedCodec {
  static void declare(Field& field) {
    Codec<T>::declare(field);
    field.type.length = N;
  }
  static Vector decode(Value const& value) {
    auto const numbers = value.as<Array>().elements<ElementFor<T>>();
    Vector vector{};
    for (int i = 0; i < N; ++i) vector[i] = static_cast<T>(numbers[i]);
    return vector;
  }
  static Value encode(Vector const& vector) {
    Array array(dtype_of<ElementFor<T>>, {N});
    auto const numbers = array.writable<ElementFor<T>>();
    for (int i = 0; i < N; ++i) numbers[i] = vector[i];
    return array;
  }
};
template <class T, std::size_t N>
struct Codec<std::array<T, N>> : FixedCodec<std::array<T, N>, T, N> {};

template <class T> struct Codec<std::vector<T>> {
  static void declare(Field& field) {
    Codec<T>::declare(field);
    field.type.length = Type::any_length;
  }
  static std::vector<T> decode(Value const& value) {
    auto const numbers = value.as<Array>().elements<ElementFor<T>>();
    return {numbers.begin(), numbers.end()};
  }
  static Value encode(std::vector<T> const& numbers) {
    return Array::copy_of<ElementFor<T>>(numbers);
  }
};

template <class T> struct Codec<std::optional<T>> {
  static void declare(Field& field) {
    Codec<T>::declare(field);
    field.fallback = Value();
  }
  static std::optional<T> decode(Value const& value) {
    if (value.is_none()) return std::nullopt;
    return Codec<T>::decode(value);
  }
  static Value encode(std::optional<T> const& content) {
    return content ? Codec<T>::encode(*content) : Value();
  }
};

template <std::derived_from<Object> T> struct Codec<std::shared_ptr<T>> {
  static void declare(Field& field) { field.type.kind = ValueKind::object; }
  static std::shared_ptr<T> decode(Value const& value) {
    auto object = std::dynamic_pointer_cast<T>(value.as<ObjectRef>());
    if (!object) fail(ErrorKind::wrong_class, describe(value), " cannot be used here");
    return object;
  }
  static Value encode(std::shared_ptr<T> object) { return ObjectRef(std::move(object)); }
};

template <std::derived_from<Object> T>
List list_of_objects(std::vector<std::shared_ptr<T>> const& objects) {
  List list;
  list.reserve(objects.size());
  for (auto const& object : objects) list.push_back(encode(object));
  return list;
}

}  // namespace doppio::script
