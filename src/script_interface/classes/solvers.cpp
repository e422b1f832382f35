#include "script_interface/classes/solvers.hpp"

#include "electrostatics/ewald.hpp"
#include "script_interface/classes/core_types.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/object/class_builder.hpp"
#include "script_interface/object/layout.hpp"

#include <algorithm>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace doppio::script {

template <> struct Layout<P3mChoice> {
  static void members(auto& self, auto visit) {
    visit("mesh", self.mesh);
    visit("cao", self.order);
    visit("alpha_L", self.alpha_L);
    visit("r_cut_iL", self.r_cut_iL);
  }
};

Record tuning_of(P3m const& p3m) {
  return {{"choice", encode(p3m.choice)},
          {"epsilon", p3m.epsilon},
          {"crowding", p3m.crowding},
          {"estimated_error", p3m.estimated_error}};
}

void restore_tuning(P3m& p3m, Record const& tuning) {
  p3m.choice = take<std::optional<P3mChoice>>(tuning, "choice");
  if (auto const& choice = p3m.choice) {
    Range{1, MeshGeometry::highest_order}.check(Array::copy_of<double>(std::array{choice->order}),
                                                "cao");
    Range{1, limits::mesh_points}.check(encode(choice->mesh).as<Array>(), "mesh");
  }
  p3m.epsilon = take<double>(tuning, "epsilon");
  p3m.crowding = take<double>(tuning, "crowding");
  p3m.estimated_error = take<double>(tuning, "estimated_error");
}

Solver SolverObject::settings() const {
  Solver solver = actor ? actor->own : own;
  solver.p3m.slab = own.p3m.slab;
  if (actor) solver.p3m.epsilon = 0;
  solver.neutrality_tolerance = tolerance();
  return solver;
}

void SolverObject::adopt(Solver const& active, Vec3d const& present_edges) {
  SolverObject& tuned = actor ? *actor : *this;
  tuned.edges = present_edges;
  P3m& p3m = tuned.own.p3m;
  p3m.epsilon = active.p3m.epsilon;
  p3m.choice = active.p3m.choice;
  p3m.crowding = active.p3m.crowding;
  p3m.estimated_error = active.p3m.estimated_error;
}

namespace {

/// The admitted arguments of a constructor, by name.
struct Arguments {
  std::vector<Field> const& fields;
  List const& values;

  Value const& operator[](std::string_view name) const {
    return values[std::ranges::find(fields, name, &Field::name) - fields.begin()];
  }
  double real(std::string_view name) const { return (*this)[name].as<double>(); }
  bool flag(std::string_view name) const { return (*this)[name].as<bool>(); }
  /// A positive number, or -1.
  double real_or_automatic(std::string_view name) const {
    if (real(name) <= 0 && real(name) != -1)
      fail(ErrorKind::invalid_value, "'", name, "' must be > 0");
    return real(name);
  }
};

Field real(char const* name, char const* help, Range range, std::optional<Value> fallback = {}) {
  return {name, help, range, std::move(fallback), {ValueKind::real}};
}
Field flag(char const* name, char const* help, bool fallback) {
  return {name, help, {}, fallback, {ValueKind::boolean}};
}
Field prefactor() { return real("prefactor", "Bjerrum length times kT.", positive); }

void set_tolerance(SolverObject& self, std::optional<double> tolerance) {
  self.checks_neutrality = tolerance.has_value();
  self.neutrality_tolerance = tolerance.value_or(self.neutrality_tolerance);
}

Record solver_state(SolverObject& self) {
  return {{"check_neutrality", self.checks_neutrality},
          {"charge_neutrality_tolerance", self.neutrality_tolerance},
          {"box_l", encode(self.edges)},
          {"tuning", tuning_of(self.own.p3m)}};
}

void restore_solver(SolverObject& self, Record const& state) {
  self.checks_neutrality = take<bool>(state, "check_neutrality");
  self.neutrality_tolerance = take<double>(state, "charge_neutrality_tolerance");
  self.edges = take<Vec3d>(state, "box_l");
  restore_tuning(self.own.p3m, take<Record>(state, "tuning"));
}

/// A parameter reads as it was given, unless `present` knows better.
using Present = std::optional<Value> (*)(SolverObject const&, std::string const& name);

ClassBuilder<SolverObject> add_solver(
    Registry& registry, char const* name, char const* help, std::vector<Field> fields,
    std::function<void(SolverObject&, Arguments const&)> const& read, Present present = nullptr) {
  std::size_t const own_fields = fields.size();
  Field const checks = flag("check_neutrality", "Whether a net charge is an error.", true);
  Field const tolerance{"charge_neutrality_tolerance",
                        "Of the net charge over the smallest charge; None is no check.",
                        non_negative, SolverObject().neutrality_tolerance};
  fields.insert(fields.end(), {checks, tolerance});

  ClassBuilder<SolverObject> builder(registry, {name, "solver", help});
  builder.constructor(fields, [=](Object*, List const& values, Context const&) {
    Arguments const given{fields, values};
    auto made = std::make_shared<SolverObject>();
    set_tolerance(*made, admitted<std::optional<double>>(given[tolerance.name], tolerance.name,
                                                         tolerance.range));
    made->checks_neutrality = made->checks_neutrality && given.flag(checks.name);
    read(*made, given);
    made->arguments = owned(values).as<List>();
    return encode(made);
  });
  for (std::size_t k = 0; k < own_fields; ++k) {
    builder.read_only_untyped(fields[k], [=, key = fields[k].name](Object* object, auto&&...) {
      auto const& self = static_cast<SolverObject const&>(*object);
      return (present != nullptr ? present(self, key) : std::nullopt).value_or(self.arguments[k]);
    });
  }
  builder
      .parameter(
          {checks.name, checks.help}, [](SolverObject& self) { return self.checks_neutrality; },
          [](SolverObject& self, bool checks) { self.checks_neutrality = checks; })
      .parameter({tolerance.name, tolerance.help, non_negative}, &SolverObject::tolerance,
                 set_tolerance)
      .read_only_untyped({.name = "_arguments", .help = "For checkpoints."},
                         [fields](Object* self, auto&&...) {
                           Record given;
                           for (Value const& value : static_cast<SolverObject&>(*self).arguments) {
                             given.emplace_back(fields[given.size()].name, value);
                           }
                           return Value(std::move(given));
                         })
      .state(&solver_state, &restore_solver);
  return builder;
}

void add_cutoff_methods(Registry& registry) {
  Field const kappa = real("kappa", "The inverse screening length.", non_negative);
  Field const cutoff = real("r_cut", "From here on the energy is zero.", non_negative);
  add_solver(registry, "DH", "Debye-Hueckel: prefactor q1 q2 exp(-kappa r) / r, not shifted.",
             {prefactor(), kappa, cutoff}, [](SolverObject& self, Arguments const& given) {
               self.own.given = {CoulombMethod::debye_hueckel, given.real("prefactor"),
                                 given.real("r_cut"), given.real("kappa")};
             });
  add_solver(registry, "ReactionField", "Coulomb's law within a sphere, and a continuum beyond it.",
             {prefactor(), kappa, real("epsilon1", "The permittivity within.", non_negative),
              real("epsilon2", "That beyond.", non_negative), cutoff},
             [](SolverObject& self, Arguments const& given) {
               double const x = given.real("kappa") * given.real("r_cut");
               double const inner = given.real("epsilon1");
               double const outer = given.real("epsilon2");
               double const field = (2 * (inner - outer) * (1 + x) - outer * x * x) /
                                    ((inner + 2 * outer) * (1 + x) + outer * x * x);
               if (!std::isfinite(field)) {
                 fail(ErrorKind::invalid_value,
                      "'epsilon1' and 'epsilon2' give no finite reaction field with this 'kappa' "
                      "and 'r_cut'");
               }
               self.own.given = {CoulombMethod::reaction_field, given.real("prefactor"),
                                 given.real("r_cut"), 0, field};
             });
}

Vec3i mesh_from(Value const& given) {
  auto const* const array = given.as_if<Array>();
  Value const value = array != nullptr ? unwrap_scalar(*array) : given;
  bool const is_one = value.as_if<List>() == nullptr && value.as_if<Array>() == nullptr;
  auto const mesh = admitted<Vec3i>(is_one ? List{value, value, value} : value, "mesh",
                                    {-1, limits::mesh_points});
  for (int axis = 0; axis < 3; ++axis) {
    if (mesh[axis] == -1 || (mesh[axis] > 0 && mesh[axis] % 2 == 0)) continue;
    fail(ErrorKind::invalid_value, "'mesh' must be even and > 0, or -1; got ", mesh[axis]);
  }
  return mesh;
}

Vec3d offset_from(Value const& value) {
  auto const offset = decode<Vec3d>(value);
  if (offset == Vec3d{-1, -1, -1}) return P3m().offset;
  if (std::min({offset.x, offset.y, offset.z}) < 0) {
    fail(ErrorKind::invalid_value, "'mesh_off' must be between 0 and 1");
  }
  return offset;
}

void read_p3m(SolverObject& self, Arguments const& given) {
  self.own.given = {CoulombMethod::ewald, given.real("prefactor")};
  self.wants_gpu = given.flag("gpu");
  P3m& p3m = self.own.p3m;
  P3mRequest& request = p3m.request;
  request = {given.real("accuracy"), mesh_from(given["mesh"]), decode<int>(given["cao"]),
             given.real_or_automatic("r_cut")};
  if (request.order == 0) fail(ErrorKind::invalid_value, "'cao' must be between 1 and 7, or -1");
  for (int const size : {request.mesh.x, request.mesh.y, request.mesh.z}) {
    if (size > 0 && request.order > size)
      fail(ErrorKind::invalid_value, "'cao' cannot be larger than 'mesh'");
  }
  if (!given["tune_limits"].is_none()) {
    auto const bounds =
        admitted<std::array<int, 2>>(given["tune_limits"], "tune_limits", {1, limits::mesh_points});
    if (bounds[0] > bounds[1]) fail(ErrorKind::invalid_value, "'tune_limits' must ascend");
    request.fewest_points = bounds[0];
    request.most_points = bounds[1];
  }
  p3m.offset = offset_from(given["mesh_off"]);
  auto const* const name = given["epsilon"].as_if<std::string>();
  if (name == nullptr || *name != "metallic") {
    p3m.epsilon = admitted<double>(given["epsilon"], "epsilon", non_negative);
  }
  p3m.single_precision = given.flag("single_precision");
  p3m.retunes = given.flag("retune");

  double const alpha = given.real_or_automatic("alpha");
  if (given.flag("tune")) return;
  if (std::min({request.mesh.x, request.mesh.y, request.mesh.z, request.order}) < 0 ||
      request.cutoff < 0 || alpha < 0) {
    fail(ErrorKind::invalid_value, "tune=False needs 'mesh', 'cao', 'r_cut' and 'alpha'");
  }
  p3m.given_alpha = alpha;
}

std::optional<Value> present_p3m(SolverObject const& self, std::string const& name) {
  P3m const& p3m = self.own.p3m;
  if (name == "mesh") return encode(p3m.choice ? p3m.choice->mesh : p3m.request.mesh);
  if (name == "epsilon") return p3m.epsilon;
  if (name == "mesh_off") return encode(p3m.offset);
  if (!p3m.choice) return std::nullopt;
  if (name == "cao") return p3m.choice->order;
  if (name == "r_cut")
    return std::min(p3m.choice->r_cut_iL * self.edges.x, Box{self.edges}.unique_range());
  if (name == "alpha") return p3m.choice->alpha_L / self.edges.x;
  if (name == "accuracy" && p3m.estimated_error > 0) return p3m.estimated_error;
  return std::nullopt;
}

P3mChoice choice_of(SolverObject const& self) { return self.own.p3m.choice.value_or(P3mChoice()); }

void add_p3m(Registry& registry, char const* name, char const* help, bool on_gpu) {
  constexpr Range automatic{.lowest = -1};
  add_solver(
      registry, name, help,
      {prefactor(),
       real("accuracy", "The root mean square error of a force; once tuned, its estimate.",
            positive),
       {"mesh", "Even numbers of points, one or three. Tuning chooses where there is -1.", {}, -1},
       {"cao",
        "The order of the charge assignment.",
        {-1, MeshGeometry::highest_order},
        -1,
        {ValueKind::integer}},
       real("r_cut", "Of the sum over pairs.", automatic, -1.0),
       real("alpha", "Ewald's parameter, an inverse length. Tuning replaces it.", automatic, -1.0),
       flag("tune", "If not, mesh, cao, r_cut and alpha are required.", true),
       flag("retune", "Tunes again between calls if the box or the charges call for it.", false),
       {"tune_limits",
        "The least and the most points along x that tuning may choose.",
        {},
        Value()},
       {"epsilon", "The permittivity at infinity; 0 or 'metallic' for a conductor.", {}, 0.0},
       {"mesh_off",
        "The offset of the mesh, in spacings.",
        {-1, 1},
        encode(P3m().offset),
        {ValueKind::real, 3}},
       flag("gpu", "Activation puts the mesh on the GPU.", on_gpu),
       flag("single_precision", "Allows float on the GPU whatever the accuracy.", on_gpu),
       flag("verbose", "Prints what tuning has chosen.", true),
       {"timings", "Only stored: tuning times nothing.", {.lowest = 1}, 10, {ValueKind::integer}},
       flag("check_complex_residuals", "Only stored: the transforms are real.", true)},
      read_p3m, present_p3m)
      .read_only(
          {"is_tuned", "Whether it has all its parameters."},
          [](SolverObject& self) { return self.own.p3m.choice || self.own.p3m.given_alpha > 0; })
      .read_only({"alpha_L", "alpha times the edge along x."},
                 [](SolverObject& self) { return choice_of(self).alpha_L; })
      .read_only({"r_cut_iL", "r_cut over that edge."},
                 [](SolverObject& self) { return choice_of(self).r_cut_iL; })
      .read_only({"a", "The spacings of the mesh."}, [](SolverObject& self) {
        Vec3i const mesh = choice_of(self).mesh;
        return mesh.x > 0 ? over(self.edges, {1.0 * mesh.x, 1.0 * mesh.y, 1.0 * mesh.z}) : Vec3d();
      });
}

void read_elc(SolverObject& self, Arguments const& given) {
  auto const* const object = given["actor"].as_if<ObjectRef>();
  self.actor = object != nullptr ? std::dynamic_pointer_cast<SolverObject>(*object) : nullptr;
  if (!self.actor || !self.actor->own.is_p3m()) {
    fail(ErrorKind::invalid_value, "'actor' must be a P3M or a P3MGPU");
  }
  SlabSettings slab{.gap = given.real("gap_size"),
                    .pair_error = given.real("maxPWerror"),
                    .far_cut = given.real_or_automatic("far_cut"),
                    .top = given.real("delta_mid_top"),
                    .bottom = given.real("delta_mid_bot"),
                    .voltage = given.real("pot_diff")};
  slab.has_plates = given.flag("const_pot") && slab.has_contrast();
  slab.neutralizes = given.flag("neutralize") && !slab.has_contrast();
  if (slab.voltage != 0 && !given.flag("const_pot")) {
    fail(ErrorKind::invalid_value, "'pot_diff' needs const_pot=True");
  }
  if (slab.top * slab.bottom == 1 && !slab.has_plates) {
    fail(ErrorKind::invalid_value,
         "'delta_mid_top' times 'delta_mid_bot' is 1, which needs const_pot=True");
  }
  if (!slab.has_plates) slab.voltage = 0;
  self.own.p3m.slab = slab;
}

std::optional<Value> present_elc(SolverObject const& self, std::string const& name) {
  SlabSettings const slab = self.own.p3m.slab.value_or(SlabSettings());
  if (name == "const_pot") return slab.has_plates;
  if (name == "pot_diff") return slab.voltage;
  if (name == "neutralize") return slab.neutralizes;
  if (name == "far_cut" && self.actor->own.has_mesh()) {
    return Ewald(self.settings(), {self.actor->edges}).slab.far_cut;
  }
  return std::nullopt;
}

void add_elc(Registry& registry) {
  constexpr Range contrast{-1, 1};
  add_solver(
      registry, "ELC", "P3M for a slab that is periodic in x and y, with an empty gap above it.",
      {{"actor", "A P3M or a P3MGPU, which is tuned when this is activated."},
       real("gap_size", "Charges must stay between z = 0 and the height less this.", positive),
       real("maxPWerror", "The correction's error in the force between unit charges.", positive),
       real("far_cut", "Of its Fourier series, in waves per length; -1 follows from maxPWerror.",
            {.lowest = -1}, -1.0),
       real("delta_mid_top", "The image of a unit charge in the upper plane.", contrast, 0.0),
       real("delta_mid_bot", "That in the lower one. -1 is a metal.", contrast, 0.0),
       flag("const_pot", "Whether the planes are plates at a fixed voltage.", false),
       real("pot_diff", "That voltage. It pushes positive charges up.", {}, 0.0),
       flag("neutralize", "Whether a net charge has a uniform background.", true)},
      read_elc, present_elc)
      .read_only({"prefactor", "That of the actor."},
                 [](SolverObject& self) { return self.actor->own.given.prefactor; });
}

}  // namespace

void add_solver_classes(Registry& registry) {
  add_cutoff_methods(registry);
  add_p3m(registry, "P3M", "The Ewald sum, with its long-range part on a mesh.", false);
  add_p3m(registry, "P3MGPU", "P3M with the mesh on the GPU.", true);
  add_elc(registry);
}

}  // namespace doppio::script
