#include "script_interface/classes/observables.hpp"

#include "script_interface/classes/formula_types.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/object/given_arguments.hpp"

#include <numbers>

namespace doppio::script {

Sample ObservableObject::calculate(Simulation& simulation) const {
  Sample sample = simulation.surveyed(core.calculate);
  bool const is_finite =
      std::ranges::all_of(sample.values, [](double x) { return std::isfinite(x); });
  if (simulation.ranks().any(!is_finite)) {
    fail(ErrorKind::simulation, class_info().name, " is not finite; particles may coincide");
  }
  return sample;
}

namespace {

using Numbers = std::optional<std::vector<int>>;
using Fields = std::vector<Field>;

constexpr Range bin_count{1, limits::histogram_bins};

Field selection_field(char const* name = "ids") {
  return field_of<Numbers>(name, "Particles, in the order of the rows.", id_range);
}

Field types_field(char const* name = "types") {
  return field_of<Numbers>(
      name, "In place of ids: whichever particles have these types at the time.", type_range);
}

Selection selection_in(Record const& given, char const* ids_name = "ids",
                       char const* types_name = "types") {
  auto ids = take<Numbers>(given, ids_name);
  auto types = take<Numbers>(given, types_name);
  if (ids.has_value() == types.has_value()) {
    fail(ErrorKind::invalid_argument, "give either '", ids_name, "' or '", types_name, "'");
  }
  return ids ? Selection::of_ids(std::move(*ids))
             : Selection::of_types(std::move(types).value_or(std::vector<int>()));
}

void add_observable(Registry& registry, char const* name, char const* help, Fields const& fields,
                    std::function<Observable(Record const&)> const& make,
                    char const* family = "observable") {
  auto builder = class_with_arguments<ObservableObject>(
      registry, {name, family, help}, fields, [make](Record given) {
        Observable made = make(given);
        return std::make_shared<ObservableObject>(std::move(given), std::move(made));
      });
  builder.read_only(
      {"_shape", "Of its values; None if it depends on the System."},
      [](ObservableObject& self) { return self.core.shape ? list_of(*self.core.shape) : Value(); });
  add_notes(builder);
}

/// Of one whose only argument is its particles.
template <class Make>
void add_of_particles(Registry& registry, char const* name, char const* help, Make make) {
  add_observable(registry, name, help, {selection_field(), types_field()},
                 [make](Record const& given) { return make(selection_in(given)); });
}

void add_rows(Registry& registry) {
  auto const add = [&](char const* name, char const* help, Reading reading) {
    add_of_particles(registry, name, help, [reading](Selection chosen) {
      return observable::rows(std::move(chosen), reading);
    });
  };
  add("ParticlePositions", "The unfolded position of each particle.", Reading::position);
  add("ParticleVelocities", "The velocity of each particle.", Reading::velocity);
  add("ParticleForces", "The force on each particle.", Reading::force);
  add("ParticleAngularVelocities", "Of each particle, in the frame of the lab.", Reading::spin);
  add("ParticleDirectors", "The director of each particle.", Reading::director);
  add("ParticleBodyVelocities", "Of each particle, in its own frame.", Reading::body_velocity);
  add("ParticleBodyAngularVelocities", "Of each particle, in its own frame.", Reading::body_spin);
}

void add_sums(Registry& registry) {
  auto const add = [&](char const* name, char const* help, Reading reading, Reduction reduction) {
    add_of_particles(registry, name, help, [=](Selection chosen) {
      return observable::sum(std::move(chosen), reading, reduction);
    });
  };
  add("ComPosition", "The unfolded centre of mass, without virtual sites.", Reading::position,
      Reduction::by_mass);
  add("ComVelocity", "The velocity of the centre of mass, without virtual sites.",
      Reading::velocity, Reduction::by_mass);
  add("TotalForce", "The sum of the forces, without virtual sites.", Reading::force,
      Reduction::sum);
  add("DipoleMoment", "The sum of charge times unfolded position.", Reading::position,
      Reduction::by_charge);
  add_observable(
      registry, "ParticleCount", "The number of particles of some types.",
      {field_of<std::vector<int>>("types", "Those that count.", type_range)},
      [](Record const& given) {
        return observable::count(Selection::of_types(take<std::vector<int>>(given, "types")));
      });
}

void add_chain_observables(Registry& registry) {
  using enum observable::ChainQuantity;
  auto const add = [&](char const* name, char const* help, observable::ChainQuantity quantity) {
    add_of_particles(registry, name, help, [quantity](Selection chosen) {
      return observable::along_chain(std::move(chosen), quantity);
    });
  };
  add("ParticleDistances", "The minimum-image distance from each particle to the next.", distances);
  add("BondAngles", "The inner angles along a chain; pi where it is straight.", angles);
  add("BondDihedrals", "The dihedral angles along a chain, in (-pi, pi].", dihedrals);
  add("CosPersistenceAngles", "Entry i is the mean cosine between links i + 1 apart.", persistence);
  add_observable(registry, "PairwiseDistances",
                 "From each particle to each target; a pair appears once.",
                 {selection_field(), selection_field("target_ids"), types_field(),
                  types_field("target_types")},
                 [](Record const& given) {
                   return observable::pairwise_distances(
                       selection_in(given), selection_in(given, "target_ids", "target_types"));
                 });
}

using AxisNames = std::array<char const*, 3>;
constexpr AxisNames cartesian{"x", "y", "z"};
constexpr AxisNames cylindrical{"r", "phi", "z"};

std::pair<double, double> limits_in(Record const& given, char const* axis) {
  auto const lowest = take<double>(given, concat("min_", axis));
  auto const highest = take<double>(given, concat("max_", axis));
  if (!(highest > lowest) || !std::isfinite(highest - lowest)) {
    fail(ErrorKind::invalid_argument, "max_", axis, " must be above min_", axis);
  }
  return {lowest, highest};
}

Binning binning_in(Record const& given, AxisNames const& axes) {
  Binning bins{.is_cylindrical = axes == cylindrical};
  for (int axis = 0; axis < 3; ++axis) {
    bins.counts[axis] = take<int>(given, concat("n_", axes.at(axis), "_bins"));
    std::tie(bins.lowest[axis], bins.highest[axis]) = limits_in(given, axes.at(axis));
  }
  if (1.0 * bins.counts.x * bins.counts.y * bins.counts.z > limits::histogram_bins) {
    fail(ErrorKind::invalid_value, "there may be at most ", limits::histogram_bins, " bins");
  }
  if (Value const* const frame = find(given, "transform_params");
      frame != nullptr && !frame->is_none()) {
    bins.frame = decode<std::shared_ptr<FrameObject>>(*frame)->frame;
  }
  return bins;
}

Field bins_field(char const* axis, std::optional<Value> fallback = {}) {
  return field_of<int>(concat("n_", axis, "_bins"), "The number of bins.", bin_count,
                       std::move(fallback));
}

Field min_field(char const* axis, Range range = {}, std::optional<Value> fallback = {}) {
  return field_of<double>(concat("min_", axis), "Where the first bin begins.", range,
                          std::move(fallback));
}

Field max_field(char const* axis, std::optional<Value> fallback = {}) {
  return field_of<double>(concat("max_", axis), "Where the last bin ends.", {},
                          std::move(fallback));
}

Fields profile_fields(AxisNames const& axes) {
  if (axes == cartesian) {
    return {selection_field(), bins_field("x"), bins_field("y"), bins_field("z"),
            min_field("x"),    max_field("x"),  min_field("y"),  max_field("y"),
            min_field("z"),    max_field("z"),  types_field()};
  }
  return {selection_field(),
          max_field("r"),
          min_field("z"),
          max_field("z"),
          min_field("r", non_negative, 0.0),
          min_field("phi", {}, -std::numbers::pi),
          max_field("phi", std::numbers::pi),
          bins_field("r", 1),
          bins_field("phi", 1),
          bins_field("z", 1),
          field_of<std::optional<std::shared_ptr<FrameObject>>>(
              "transform_params", "A CylindricalTransformationParameters."),
          types_field()};
}

void add_profiles(Registry& registry) {
  auto const add = [&](char const* name, char const* help, AxisNames const& axes, Reading reading,
                       bool is_mean = false) {
    auto const make = [=](Record const& given) {
      return observable::profile(selection_in(given), binning_in(given, axes), reading, is_mean);
    };
    add_observable(registry, name, help, profile_fields(axes), make,
                   axes == cylindrical ? "cylindrical profile" : "profile");
  };
  add("DensityProfile", "Particles per volume.", cartesian, Reading::none);
  add("FluxDensityProfile", "The sum of the velocities per volume.", cartesian, Reading::velocity);
  add("ForceDensityProfile", "The sum of the forces per volume.", cartesian, Reading::force);
  add("CylindricalDensityProfile", "Particles per volume.", cylindrical, Reading::none);
  add("CylindricalFluxDensityProfile", "The sum of the velocities per volume.", cylindrical,
      Reading::velocity);
  add("CylindricalVelocityProfile", "The mean velocity; 0 in an empty bin.", cylindrical,
      Reading::velocity, true);
}

Observable make_rdf(Record const& given) {
  auto const ids = take<Numbers>(given, "ids2");
  auto const types = take<Numbers>(given, "types2");
  std::optional<Selection> second;
  if (ids && !ids->empty()) {
    second = selection_in(given, "ids2", "types2");
  } else if (types) {
    second = Selection::of_types(*types);
  }
  auto const [lowest, highest] = limits_in(given, "r");
  return observable::radial_distribution(selection_in(given, "ids1", "types1"), second,
                                         {take<int>(given, "n_r_bins"), lowest, highest});
}

void add_of_system(Registry& registry) {
  auto const add = [&](char const* name, char const* help, Observable (*make)(bool)) {
    add_observable(
        registry, name, help,
        {field_of<bool>("remove_flow",
                        "Takes velocities relative to the profile of the shear, and to the drift.",
                        {}, false)},
        [make](Record const& given) { return make(take<bool>(given, "remove_flow")); });
  };
  add("Energy", "The total energy.", observable::energy);
  add("Pressure", "The total scalar pressure.", observable::pressure);
  add("PressureTensor", "The total pressure tensor.", observable::pressure_tensor);
  add("Temperature", "kT, from the translation of all but the virtual sites.",
      observable::temperature);
  add_observable(registry, "DPDStress", "The stress of the friction of DPD, without its noise.", {},
                 [](Record const&) { return observable::friction_stress(); });
}

}  // namespace

void add_observable_classes(Registry& registry) {
  add_rows(registry);
  add_sums(registry);
  add_chain_observables(registry);
  add_profiles(registry);
  add_of_system(registry);
  Field others = selection_field("ids2");
  others.fallback = List();
  add_observable(
      registry, "RDF", "The radial distribution within some particles, or from them to others.",
      {selection_field("ids1"), others, bins_field("r"), min_field("r", non_negative, 0.0),
       max_field("r"), types_field("types1"), types_field("types2")},
      make_rdf, "");
}

}  // namespace doppio::script
