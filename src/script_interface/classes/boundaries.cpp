#include "script_interface/classes/choices.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <string>

namespace doppio::script {

/// A boundary condition. It belongs to no System.
class Boundary final : public Object {
 public:
  Boundary(Face const& condition, bool wraps) : face(condition), is_periodic(wraps) {}

  Face const face;
  bool const is_periodic;
};

namespace {

using BoundaryRef = std::shared_ptr<Boundary>;

/// The faces, and after them the axes.
constexpr Choices<int, 9> places{"face",
                                 {{{"x-", 0},
                                   {"x+", 1},
                                   {"y-", 2},
                                   {"y+", 3},
                                   {"z-", 4},
                                   {"z+", 5},
                                   {"x", 6},
                                   {"y", 7},
                                   {"z", 8}}}};

class Boundaries final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  void set(std::string const& name, BoundaryRef const& boundary) const {
    int const place = places.parse(name);
    bool const is_axis = place >= Faces::count;
    int const axis = is_axis ? place - Faces::count : place / 2;
    Vec3<bool> periodic = state().box->periodic;
    if (!is_axis && boundary->is_periodic != periodic[axis]) {
      fail(ErrorKind::invalid_value, "a periodic face must be opposite a periodic one, and '",
           places.name_of(place ^ 1), periodic[axis] ? "' is periodic" : "' is not",
           "; set the whole axis '", places.name_of(Faces::count + axis), "' first");
    }
    periodic[axis] = boundary->is_periodic;
    auto all = system().boundaries;
    Faces faces = state().dynamics->faces;
    for (int k = 0; k < Faces::count; ++k) {
      if (is_axis ? k / 2 != axis : k != place) continue;
      all.at(k) = boundary;
      faces.all[k] = boundary->face;
    }
    system().current().set_faces(faces, periodic);
    system().boundaries = all;
    system().note_type(boundary->face.type);
  }

  Value get(std::string const& name) const {
    int const place = places.parse(name);
    bool const is_axis = place >= Faces::count;
    int const first = is_axis ? 2 * (place - Faces::count) : place;
    BoundaryRef const& boundary = system().boundaries.at(first);
    if (is_axis && boundary != system().boundaries.at(first + 1))
      fail(ErrorKind::invalid_value, "the faces of '", name,
           "' have been set one by one; ask for '", name, "-' or '", name, "+'");
    return boundary ? encode(boundary) : Value();
  }

  Value saved() const {
    Record faces;
    for (int k = 0; k < Faces::count; ++k) {
      if (auto const& boundary = system().boundaries.at(k))
        faces.emplace_back(places.name_of(k), encode(boundary));
    }
    return faces.empty() ? Value() : Value(std::move(faces));
  }
};

BoundaryRef wall(FaceKind kind, std::optional<int> type, Vec3d const& velocity = {},
                 double restore = 1) {
  return std::make_shared<Boundary>(Face{kind, type.value_or(-1), velocity, restore}, false);
}

std::optional<int> type_of(Boundary& self) {
  return self.face.type < 0 ? std::nullopt : std::optional(self.face.type);
}

void add_conditions(Registry& registry) {
  auto const named = [&](char const* name, char const* help) {
    return ClassBuilder<Boundary>(registry, {name, "boundary", help});
  };
  Field const reset{"reset",
                    "Whether a particle that enters here gets the initial values of its species.",
                    {},
                    false};
  Field const type{"particle_type",
                   "If given, the wall also acts through the pair potentials of this type.",
                   type_range, Value()};
  Field const velocity{"velocity", "That of the wall, which itself stays in place."};
  Field const restore{
      "restore",
      "The share of its depth and of its relative velocity that a particle gets back.",
      {0, 1},
      1};

  named("Periodic", "A particle that leaves here enters at the opposite face.")
      .factory(
          {reset},
          +[](bool resets) {
            return std::make_shared<Boundary>(Face{resets ? FaceKind::resetting : FaceKind::plain},
                                              true);
          })
      .read_only(reset, [](Boundary& self) { return self.face.kind == FaceKind::resetting; });
  named("Open", "A particle that leaves here goes on.")
      .factory({}, +[] { return std::make_shared<Boundary>(Face(), false); });
  named("FreeSlip", "A wall that reflects particles like a mirror.")
      .factory(
          {type}, +[](std::optional<int> given) { return wall(FaceKind::free_slip, given); })
      .read_only(type, &type_of);
  named("NoSlip", "A wall that reverses the velocity of particles.")
      .factory(
          {type}, +[](std::optional<int> given) { return wall(FaceKind::sticking, given); })
      .read_only(type, &type_of);
  named("Velocity", "A wall that reverses the velocity of particles relative to its own.")
      .factory(
          {velocity, restore, type},
          +[](Vec3d const& own, double share, std::optional<int> given) {
            return wall(FaceKind::sticking, given, own, share);
          })
      .read_only(velocity, [](Boundary& self) { return self.face.velocity; })
      .read_only(restore, [](Boundary& self) { return self.face.restore; })
      .read_only(type, &type_of);
}

}  // namespace

void add_boundary_classes(Registry& registry) {
  using Self = Boundaries;
  add_conditions(registry);
  Field const face{"face", "'x-', 'x+', 'y-', ...; or 'x', 'y' or 'z' for both faces of an axis."};
  part_class<Self>(registry, "Boundaries", "The boundary condition at each face of the box.")
      .method({"set",
               "Sets one, and with it the periodicity.",
               Dispatch::collective,
               {face, {"boundary", "The condition."}}},
              &Self::set)
      .method({"get",
               "None if the face is just periodic or open, as the box is.",
               Dispatch::root,
               {face}},
              &Self::get)
      .state(
          &Self::saved,
          [](Self& self, Record const& faces) {
            for (auto const& [name, boundary] : faces)
              self.set(name, admitted<BoundaryRef>(boundary, name));
          },
          Dispatch::collective);
}

}  // namespace doppio::script
