#pragma once

#include "base/bound.hpp"
#include "base/limits.hpp"
#include "physics/properties.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string_view>
#include <type_traits>

namespace doppio {

/// A `real` is a double. The other two are 32-bit integers, a `flag` being 0 or 1.
enum class Element : std::uint8_t { real, integer, flag };

enum class Access : std::uint8_t {
  writable,
  read_only,
  declared,  ///< under the name that a script gives it
  hidden,    ///< from scripts
  internal,  ///< it also means nothing on another rank
};

/// One property of the particles. Storage, sorting, migration, halos and the script interface all
/// follow from its row in the table below.
struct ColumnInfo {
  char const* name;
  char const* help;
  Element element = Element::real;
  int width = 1;
  double initial = 0;
  Bound bound = Bound::any;
  double highest = std::numeric_limits<double>::max();
  Access access = Access::writable;
  bool always = false;   ///< else it takes no memory until a particle leaves the initial value
  bool in_halo = false;  ///< ghosts have it, or are chosen by it
  bool dynamic = false;  ///< a step writes it
  bool is_quaternion = false;  ///< it starts as the identity, and is never zero

  constexpr double initial_at(int axis) const { return is_quaternion && axis == 0 ? 1 : initial; }
};

namespace detail {

inline constexpr std::array named_columns{
    ColumnInfo{.name = "id",
               .help = "The particle's number, which never changes.",
               .element = Element::integer,
               .bound = Bound::non_negative,
               .highest = limits::highest_id,
               .access = Access::read_only,
               .always = true,
               .in_halo = true},
    // Stored as folded at the last list build, plus the way gone since.
    ColumnInfo{.name = "pos",
               .help = "Position, not folded into the box.",
               .width = 3,
               .always = true,
               .in_halo = true,
               .dynamic = true},
    ColumnInfo{.name = "image_box",
               .help = "Box edges between the folded and the unfolded position.",
               .element = Element::integer,
               .width = 3,
               .access = Access::read_only,
               .always = true,
               .dynamic = true},
    ColumnInfo{.name = "v", .help = "Velocity.", .width = 3, .always = true, .dynamic = true},
    ColumnInfo{.name = "f",
               .help = "Total force of the last evaluation.",
               .width = 3,
               .always = true,
               .dynamic = true},
    ColumnInfo{.name = "type",
               .help = "Selects the pair potentials.",
               .element = Element::integer,
               .bound = Bound::non_negative,
               .highest = limits::highest_type,
               .in_halo = true},
    ColumnInfo{.name = "mol_id",
               .help = "Molecule, which splits pair energies into intra and inter.",
               .element = Element::integer,
               .bound = Bound::non_negative,
               .in_halo = true},
    ColumnInfo{.name = "mass", .help = "Mass.", .initial = 1, .bound = Bound::positive},
    ColumnInfo{.name = "q", .help = "Charge.", .in_halo = true},
    ColumnInfo{.name = "ext_force", .help = "Constant external force.", .width = 3},
    ColumnInfo{.name = "fix",
               .help = "Axes along which position and velocity stay as they are.",
               .element = Element::flag,
               .width = 3,
               .bound = Bound::non_negative,
               .highest = 1},
    ColumnInfo{
        .name = "quat",
        .help =
            "Orientation, from the frame of the body to that of the lab; the scalar part first.",
        .width = 4,
        .dynamic = true,
        .is_quaternion = true},
    ColumnInfo{.name = "omega_body",
               .help = "Angular velocity in the frame of the body.",
               .width = 3,
               .dynamic = true},
    ColumnInfo{.name = "torque_lab",
               .help = "Total torque of the last evaluation.",
               .width = 3,
               .dynamic = true},
    ColumnInfo{.name = "ext_torque", .help = "Constant external torque.", .width = 3},
    ColumnInfo{.name = "rotation",
               .help = "Axes of the body about which it may turn.",
               .element = Element::flag,
               .width = 3,
               .bound = Bound::non_negative,
               .highest = 1},
    ColumnInfo{.name = "rinertia",
               .help = "Principal moments of inertia.",
               .width = 3,
               .initial = 1,
               .bound = Bound::positive},
    ColumnInfo{.name = "gamma",
               .help = "Own friction along the axes of the body; if negative, the thermostat's.",
               .width = 3,
               .initial = -1},
    ColumnInfo{.name = "gamma_rot", .help = "The same for rotation.", .width = 3, .initial = -1},
    ColumnInfo{.name = "propagation",
               .help = "Flags that choose the equations of motion.",
               .element = Element::integer,
               .initial = 1,
               .bound = Bound::non_negative,
               .in_halo = true},
    ColumnInfo{.name = "vs_reference",
               .help = "The particle that a virtual site follows; -1 for none, which is an error "
                       "in a run, and -2 for a site that is to stay where it is.",
               .element = Element::integer,
               .initial = -1,
               .in_halo = true},
    ColumnInfo{.name = "vs_distance", .help = "From that particle."},
    ColumnInfo{.name = "vs_direction",
               .help = "Turns that particle's z axis towards the site.",
               .width = 4,
               .is_quaternion = true},
    ColumnInfo{.name = "vs_quat",
               .help = "Orientation of a virtual site relative to the particle that it follows.",
               .width = 4,
               .is_quaternion = true},
    ColumnInfo{.name = "f_swim", .help = "Force along the director."},
    ColumnInfo{.name = "v_swim",
               .help = "Speed along the director, towards which the Langevin friction pulls."},
    ColumnInfo{.name = "is_engine_force_on_fluid",
               .help = "Suppresses f_swim.",
               .element = Element::flag,
               .bound = Bound::non_negative,
               .highest = 1},
    ColumnInfo{.name = "swim_mode",
               .help = "Only stored: 0 for none, 1 for a pusher, 2 for a puller.",
               .element = Element::integer,
               .bound = Bound::non_negative,
               .highest = 2},
    ColumnInfo{.name = "dipole_length", .help = "Of a swimmer. Only stored."},
    ColumnInfo{.name = "lees_edwards_offset",
               .help = "Sum of the offsets at which it has crossed the sheared boundary.",
               .dynamic = true},
    ColumnInfo{.name = "lees_edwards_flag",
               .help = "-1 if it left through the top in the last step, 1 through the bottom.",
               .element = Element::integer,
               .access = Access::read_only,
               .dynamic = true},
    ColumnInfo{.name = "bond_row",
               .help = "Start and length of the particle's row in the pool of bonds.",
               .element = Element::integer,
               .width = 2,
               .access = Access::internal},
    ColumnInfo{.name = "exclusion_row",
               .help = "Start and length of the particle's row in the pool of exclusions.",
               .element = Element::integer,
               .width = 2,
               .access = Access::internal},
    ColumnInfo{.name = "crossings",
               .help = "Of periodic faces in this step, upwards less downwards, for the species.",
               .element = Element::integer,
               .width = 3,
               .access = Access::hidden,
               .dynamic = true},
};

// Checkpoints have the declared columns under these names.
inline constexpr std::array<char const*, limits::particle_parameters> parameter_names{
    "parameter_0", "parameter_1", "parameter_2", "parameter_3",
    "parameter_4", "parameter_5", "parameter_6", "parameter_7"};
inline constexpr std::array<char const*, limits::species> species_names{
    "species_0",  "species_1",  "species_2",  "species_3", "species_4",  "species_5",
    "species_6",  "species_7",  "species_8",  "species_9", "species_10", "species_11",
    "species_12", "species_13", "species_14", "species_15"};

}  // namespace detail

inline constexpr auto column_table = [] {
  std::array<ColumnInfo,
             detail::named_columns.size() + limits::particle_parameters + limits::species>
      table{};
  auto* next = std::ranges::copy(detail::named_columns, table.begin()).out;
  for (char const* name : detail::parameter_names) {
    *next++ = {.name = name,
               .help = "Read by pair formulas.",
               .initial = unset,
               .access = Access::declared,
               .in_halo = true};
  }
  for (char const* name : detail::species_names) {
    *next++ = {.name = name,
               .help = "A concentration.",
               .initial = unset,
               .bound = Bound::non_negative,
               .access = Access::declared,
               .dynamic = true};
  }
  return table;
}();

/// A row of the table.
using ColumnId = std::size_t;

/// A ColumnId that knows the type of its elements.
template <class T> struct Column {
  ColumnId id;

  constexpr ColumnInfo const& info() const { return column_table[id]; }
};

/// Calls `visit` with the Column<double> or Column<std::int32_t> of that id.
template <class Visit> decltype(auto) visit_column(ColumnId id, Visit&& visit) {
  if (column_table[id].element == Element::real) return visit(Column<double>{id});
  return visit(Column<std::int32_t>{id});
}

template <class Visit> void for_each_column(Visit&& visit) {
  for (ColumnId id = 0; id < column_table.size(); ++id) visit_column(id, visit);
}

namespace column {

template <class T> constexpr Column<T> named(std::string_view name) {
  for (ColumnId id = 0; id < column_table.size(); ++id) {
    bool const is_real = column_table[id].element == Element::real;
    if (column_table[id].name == name && is_real == std::is_same_v<T, double>) return {id};
  }
  throw std::logic_error("no column of this name and type");
}

inline constexpr auto id = named<ParticleId>("id");
inline constexpr auto position = named<double>("pos");
inline constexpr auto image = named<std::int32_t>("image_box");
inline constexpr auto velocity = named<double>("v");
inline constexpr auto force = named<double>("f");
inline constexpr auto type = named<std::int32_t>("type");
inline constexpr auto molecule = named<std::int32_t>("mol_id");
inline constexpr auto mass = named<double>("mass");
inline constexpr auto external_force = named<double>("ext_force");
inline constexpr auto fixed = named<std::int32_t>("fix");
inline constexpr auto charge = named<double>("q");
inline constexpr auto orientation = named<double>("quat");
inline constexpr auto spin = named<double>("omega_body");
inline constexpr auto torque = named<double>("torque_lab");
inline constexpr auto external_torque = named<double>("ext_torque");
inline constexpr auto rotation = named<std::int32_t>("rotation");
inline constexpr auto inertia = named<double>("rinertia");
inline constexpr auto gamma = named<double>("gamma");
inline constexpr auto gamma_rotation = named<double>("gamma_rot");
inline constexpr auto propagation = named<std::int32_t>("propagation");
inline constexpr auto site_reference = named<std::int32_t>("vs_reference");
inline constexpr auto site_distance = named<double>("vs_distance");
inline constexpr auto site_direction = named<double>("vs_direction");
inline constexpr auto site_orientation = named<double>("vs_quat");
inline constexpr auto swim_force = named<double>("f_swim");
inline constexpr auto swim_speed = named<double>("v_swim");
inline constexpr auto pushes_fluid = named<std::int32_t>("is_engine_force_on_fluid");
inline constexpr auto shear_offset = named<double>("lees_edwards_offset");
inline constexpr auto shear_flag = named<std::int32_t>("lees_edwards_flag");
inline constexpr auto bond_row = named<std::int32_t>("bond_row");
inline constexpr auto exclusion_row = named<std::int32_t>("exclusion_row");
inline constexpr auto crossings = named<std::int32_t>("crossings");

constexpr Column<double> parameter(std::size_t slot) {
  return {detail::named_columns.size() + slot};
}
/// As pair formulas count them.
constexpr Column<double> property(int number) {
  return number == 0 ? charge : parameter(number - 1);
}
constexpr Column<double> species(std::size_t slot) {
  return {parameter(limits::particle_parameters).id + slot};
}

}  // namespace column
}  // namespace doppio
