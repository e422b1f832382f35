#pragma once

#include "physics/field_grid.hpp"
#include "physics/samples.hpp"
#include "physics/shapes/frustum.hpp"
#include "script_interface/classes/core_types.hpp"

#include <memory>
#include <span>
#include <vector>

namespace doppio::script {

/// How a script gives and reads a parameter of a formula. `take` may leave a converted value in
/// place of the given one, and return something that refers to it.
template <class T> struct Member : Codec<T> {
  static T take(Field const& field, Value& value) { return script::decode<T>(field.admit(value)); }
};

inline Samples samples_of(Value const& reals) {
  auto const numbers = reals.as<Array>().elements<double>();
  return {numbers.data(), numbers.size()};
}

inline Value array_of(Samples const& samples, Shape shape) {
  return Array::copy_of<double>(std::span(samples.data, samples.size), std::move(shape));
}

/// Turns the value into an array of finite reals, and returns its shape.
inline Shape const& make_reals(Field const& field, Value& value) {
  value = to_array(value, Dtype::real, field.name);
  field.range.check(value.as<Array>(), field.name);
  return value.as<Array>().shape();
}

template <> struct Member<Samples> {
  static void declare(Field& field) { Codec<std::vector<double>>::declare(field); }
  static Value encode(Samples const& samples) { return array_of(samples, {samples.size}); }
  static Samples take(Field const& field, Value& value) {
    // Beyond this a float cannot name each sample, and would round to one that does not exist.
    constexpr std::size_t longest = 1U << 24U;
    Samples const samples = samples_of(value);
    if (samples.size > longest) {
      fail(ErrorKind::invalid_value, field.name, " may have at most ", longest, " entries, not ",
           samples.size);
    }
    return samples;
  }
};

template <> struct Member<Letters> {
  static void declare(Field& field) { Codec<std::string>::declare(field); }
  static Value encode(Letters const& letters) {
    std::vector<unsigned char> const bytes(letters.data, letters.data + letters.size);
    return std::string(bytes.begin(), bytes.end());
  }
  static Letters take(Field const& /*field*/, Value& value) {
    auto const& text = value.as<std::string>();
    std::vector<unsigned char> const bytes(text.begin(), text.end());
    value = Array::copy_of<double>(bytes, {bytes.size()});
    return {samples_of(value)};
  }
};

template <int width> struct Member<GridSamples<width>> {
  static void declare(Field& /*field*/) {}
  static Value encode(GridSamples<width> const& grid) {
    auto const along = [&](int axis) { return static_cast<std::size_t>(grid.points[axis]); };
    return array_of(grid, {along(0), along(1), along(2), width});
  }
  static GridSamples<width> take(Field const& field, Value& value) {
    Shape const& shape = make_reals(field, value);
    if (shape.size() != 4 || shape[3] != width) {
      fail(ErrorKind::invalid_argument, field.name, " must have the shape (Nx, Ny, Nz, ", width,
           "), not ", to_text(shape));
    }
    return {samples_of(value),
            {static_cast<int>(shape[0]), static_cast<int>(shape[1]), static_cast<int>(shape[2])}};
  }
};

template <> struct Member<ScalesById> {
  static void declare(Field& /*field*/) {}
  static Value encode(ScalesById const& rows) { return array_of(rows, {rows.size / 2, 2}); }
  static ScalesById take(Field const& field, Value& value) {
    Shape const& shape = make_reals(field, value);
    if (value.as<Array>().size() > 0 && (shape.size() != 2 || shape[1] != 2)) {
      fail(ErrorKind::invalid_argument, field.name, " needs an id and a number for each particle");
    }
    return {samples_of(value)};
  }
};

/// The class `CylindricalTransformationParameters` of scripts.
class FrameObject final : public Object {
 public:
  FrameObject(std::optional<Vec3d> const& center, std::optional<Vec3d> const& axis,
              std::optional<Vec3d> const& orientation);

  CylindricalFrame frame;
};

template <> struct Member<CylindricalFrame> {
  static void declare(Field& field) { field.type.kind = ValueKind::object; }
  /// Whoever took the object gives that back instead.
  static Value encode(CylindricalFrame const& /*frame*/) { return {}; }
  static CylindricalFrame take(Field const& /*field*/, Value& value) {
    return decode<std::shared_ptr<FrameObject>>(value)->frame;
  }
};

}  // namespace doppio::script
