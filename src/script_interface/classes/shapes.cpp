#include "script_interface/classes/formula.hpp"
#include "script_interface/classes/live_objects.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/object/class_builder.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

namespace doppio::script {
namespace {

using ShapeFormula = Formula<AnalyticShape>;

ShapeObject& shape_of(Object* self) { return static_cast<ShapeObject&>(*self); }

Nearest nearest(ShapeObject const& self, Vec3d const& point) {
  Nearest best{HUGE_VAL, {}};
  for (ShapeObject const* part : self.parts()) {
    auto const& shape = part->shape;
    if (!shape) continue;
    Nearest const own = std::visit([&](auto const& formula) { return formula(point); }, *shape);
    if (own.distance < best.distance) best = own;
  }
  return best;
}

void add_distance_queries(ClassBuilder<ShapeObject>& builder) {
  Field const position{"position", "A point. It is not folded."};
  builder
      .method({"calc_distance",
               "The signed distance, which is positive where particles belong, and the vector from "
               "the nearest point of the surface.",
               Dispatch::root,
               {position}},
              [](ShapeObject& self, Vec3d const& point) {
                auto const [distance, vector] = nearest(self, point);
                if (!self.shape && distance < 0)
                  fail(ErrorKind::invalid_value, "the position is inside a member of the Union");
                return List{distance, encode(vector)};
              })
      .method(
          {"is_inside", "Whether the distance is zero or less.", Dispatch::root, {position}},
          [](ShapeObject& self, Vec3d const& point) { return nearest(self, point).distance <= 0; });
}

void change(ShapeObject& self, ShapeFormula const& formula, List const& values) {
  self.shape = *formula.with(self.shape.value_or(formula.defaults), values);
  for (Value const& value : values) {
    if (auto const* const frame = value.as_if<ObjectRef>()) self.frame = *frame;
  }
  self.note_edit();
}

void add_shape_class(Registry& registry, std::shared_ptr<ShapeFormula const> const& formula) {
  ClassBuilder<ShapeObject> builder(registry, formula->class_info);
  builder.constructor(formula->fields(), [formula](Object*, List const& values, Context const&) {
    auto made = std::make_shared<ShapeObject>();
    change(*made, *formula, values);
    return encode(made);
  });
  for (std::size_t index = 0; index < formula->parameters.size(); ++index) {
    auto const& entry = formula->parameters[index];
    builder.parameter_untyped(
        entry.field,
        [formula, &entry](Object* self, auto&&...) -> Value {
          if (entry.field.type.kind == ValueKind::object) return shape_of(self).frame;
          return entry.get(shape_of(self).shape.value_or(formula->defaults));
        },
        [formula, index](Object* self, List const& given, Context const&) {
          List values(formula->parameters.size());
          values[index] = given.front();
          change(shape_of(self), *formula, values);
          return Value();
        });
  }
  builder.method({.name = "set_params",
                  .help = "Sets the parameters that it is given.",
                  .dispatch = Dispatch::replicated,
                  .arguments = optional_fields(formula->fields()),
                  .run = [formula](Object* self, List const& values, Context const&) {
                    change(shape_of(self), *formula, values);
                    return Value();
                  }});
  add_distance_queries(builder);
}

std::vector<std::shared_ptr<ShapeObject>> shapes_in(Value const& given) {
  std::vector<std::shared_ptr<ShapeObject>> shapes;
  for (Value const& item : given.kind() == ValueKind::list ? given.as<List>() : List{given}) {
    if (item.kind() != ValueKind::object)
      fail(ErrorKind::wrong_class, describe(item), " is not a shape");
    shapes.push_back(decode<std::shared_ptr<ShapeObject>>(item));
  }
  return shapes;
}

void add_members(ShapeObject& self, Value const& given) {
  auto members = self.members;
  for (auto const& shape : shapes_in(given)) {
    if (std::ranges::count(members, shape) > 0)
      fail(ErrorKind::invalid_state, "the Union has this shape already");
    if (std::ranges::count(shape->parts(), &self) > 0)
      fail(ErrorKind::invalid_value, "a Union cannot contain itself");
    members.push_back(shape);
  }
  self.members = std::move(members);
  self.note_edit();
}

void remove_members(ShapeObject& self, Value const& given) {
  auto members = self.members;
  for (auto const& shape : shapes_in(given)) {
    if (std::erase(members, shape) == 0)
      fail(ErrorKind::invalid_state, "the Union does not have this shape");
  }
  self.members = std::move(members);
  self.note_edit();
}

void add_union(Registry& registry) {
  Field const shapes{"shape", "A shape, or a list of them."};
  ClassBuilder<ShapeObject> builder(
      registry, {"Union", "", "Several shapes as one. The nearest of them counts."});
  builder.constructor<>({})
      .method({"add", "Adds shapes.", Dispatch::replicated, {shapes}}, &add_members)
      .method({"remove", "Removes shapes.", Dispatch::replicated, {shapes}}, &remove_members)
      .method({"clear", "Removes all shapes.", Dispatch::replicated},
              [](ShapeObject& self) {
                self.members.clear();
                self.note_edit();
              })
      .method({"members", "The shapes, in the order in which they were added.", Dispatch::root},
              [](ShapeObject& self) { return list_of_objects(self.members); })
      .method({"size", "The number of shapes.", Dispatch::root},
              [](ShapeObject& self) { return self.members.size(); })
      .method({"empty", "Whether there is none.", Dispatch::root},
              [](ShapeObject& self) { return self.members.empty(); })
      .state([](ShapeObject& self) { return list_of_objects(self.members); }, &add_members);
  add_distance_queries(builder);
}

void add_frame(Registry& registry) {
  Field const center{"center", "The origin; by default 0."};
  Field const axis{"axis", "A unit vector; by default z."};
  Field const orientation{"orientation",
                          "The unit vector at phi = 0, at a right angle to the axis."};
  using Optional = std::optional<Vec3d>;
  ClassBuilder<FrameObject>(
      registry, {"CylindricalTransformationParameters", "",
                 "Cylindrical coordinates. It takes nothing, or center and axis, or all three."})
      .constructor<Optional, Optional, Optional>({center, axis, orientation})
      .read_only(center, [](FrameObject& self) { return self.frame.center; })
      .read_only(axis, [](FrameObject& self) { return self.frame.axis; })
      .read_only(orientation, [](FrameObject& self) { return self.frame.orientation; });
}

}  // namespace

FrameObject::FrameObject(std::optional<Vec3d> const& center, std::optional<Vec3d> const& axis,
                         std::optional<Vec3d> const& orientation) {
  if (!center && !axis && !orientation) return;
  if (!center || !axis)
    fail(ErrorKind::invalid_argument, "center and axis must both be given, or nothing at all");
  constexpr double tolerance = 1e-10;
  if (std::abs(norm(*axis) - 1) > tolerance)
    fail(ErrorKind::invalid_argument, "axis must have length 1");
  frame = {*center, *axis, orientation.value_or(perpendicular(*axis))};
  if (std::abs(norm(frame.orientation) - 1) > tolerance ||
      std::abs(dot(*axis, frame.orientation)) > tolerance) {
    fail(ErrorKind::invalid_argument,
         "orientation must have length 1, and be at a right angle to axis");
  }
}

void add_shape_classes(Registry& registry) {
  for (ShapeFormula& formula : formulas<AnalyticShape>()) {
    add_shape_class(registry, std::make_shared<ShapeFormula const>(std::move(formula)));
  }
  add_union(registry);
  add_frame(registry);
}

}  // namespace doppio::script
