#pragma once

#include "base/bound.hpp"
#include "base/vector.hpp"
#include "physics/samples.hpp"

#include <cmath>

namespace doppio {

/// `width` numbers at each point of a grid, row-major.
template <int width> struct GridSamples : Samples {
  Vec3i points;
};

/// A field that is interpolated trilinearly. Point (i, j, k) lies at ((i, j, k) - 1/2) spacings.
/// Beyond the grid, where only an open axis leads, the outermost cells go on.
template <int width> struct FieldGrid {
  GridSamples<width> field;
  Vec3d grid_spacing;

  struct Value {
    double value = 0;
    Vec3d gradient;
  };

  template <class Visit> void for_each_samples(Visit visit) { visit(field); }

  char const* prepare() const {
    bool const has_cells = field.points.x > 1 && field.points.y > 1 && field.points.z > 1;
    return has_cells ? nullptr : "a field needs at least two points along each axis";
  }

  Vec3d origin() const { return -0.5 * grid_spacing; }
  bool covers(Vec3d const& edges) const {
    auto const along = [&](int axis) {
      return (field.points[axis] - 1.5) * grid_spacing[axis] >= edges[axis];
    };
    return along(0) && along(1) && along(2);
  }

  DOPPIO_PORTABLE Value at(Vec3d const& point, int component = 0) const {
    Vec3d share;
    std::size_t first = 0;
    for (int axis = 0; axis < 3; ++axis) {
      double const place = point[axis] / grid_spacing[axis] + 0.5;
      double const cell = std::fmax(0.0, std::fmin(std::floor(place), field.points[axis] - 2.0));
      share[axis] = place - cell;
      first = first * field.points[axis] + static_cast<std::size_t>(cell);
    }
    Value sum;
    for (int corner = 0; corner < 8; ++corner) {
      Vec3i const step{corner / 4, corner / 2 % 2, corner % 2};
      std::size_t const offset =
          (std::size_t{1} * step.x * field.points.y + step.y) * field.points.z + step.z;
      double const sample = field.data[(first + offset) * width + component];
      Vec3d weight;
      Vec3d slope;
      for (int axis = 0; axis < 3; ++axis) {
        weight[axis] = step[axis] == 1 ? share[axis] : 1 - share[axis];
        slope[axis] = step[axis] == 1 ? 1 : -1;
      }
      sum.value += sample * weight.x * weight.y * weight.z;
      sum.gradient +=
          sample * times(slope, {weight.y * weight.z, weight.z * weight.x, weight.x * weight.y});
    }
    sum.gradient = over(sum.gradient, grid_spacing);
    return sum;
  }

  DOPPIO_PORTABLE Vec3d vector_at(Vec3d const& point) const {
    return {at(point, 0).value, at(point, 1).value, at(point, 2).value};
  }

  template <class Table> static void describe_grid(Table& table, char const* help) {
    table.required("field", &FieldGrid::field, help);
    table.required("grid_spacing", &FieldGrid::grid_spacing, Bound::positive,
                   "Between two points.");
    table.derived("origin", &FieldGrid::origin, "Where the first point lies.");
  }
};

/// Rows of a particle's id and a number, by ascending id.
struct ScalesById : Samples {};

/// A FieldGrid that each particle feels with a factor of its own.
template <int width> struct ScaledGrid : FieldGrid<width> {
  double default_scale = 1;
  ScalesById particle_scales;

  template <class Visit> void for_each_samples(Visit visit) {
    visit(this->field);
    visit(particle_scales);
  }

  char const* prepare() const {
    for (std::size_t k = 2; k < particle_scales.size; k += 2) {
      if (particle_scales.data[k - 2] >= particle_scales.data[k])
        return "the ids of particle_scales must ascend";
    }
    return FieldGrid<width>::prepare();
  }

  DOPPIO_PORTABLE double scale_of(int id) const {
    for (std::size_t low = 0, high = particle_scales.size / 2; low < high;) {
      std::size_t const middle = (low + high) / 2;
      if (particle_scales.data[2 * middle] == id) return particle_scales.data[2 * middle + 1];
      if (particle_scales.data[2 * middle] < id) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return default_scale;
  }

  template <class Table> static void describe_scales(Table& table) {
    table.required("default_scale", &ScaledGrid::default_scale, Bound::any,
                   "The factor of all other particles.");
    table.optional("particle_scales", &ScaledGrid::particle_scales, "The factor of some, by id.");
  }
};

}  // namespace doppio
