#include "reactions/monte_carlo.hpp"
#include "script_interface/classes/choices.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/trials.hpp"
#include "script_interface/object/given_arguments.hpp"

namespace doppio::script {

template <> struct Layout<Reaction> {
  static void members(auto& self, auto visit) {
    visit("reactant_types", self.reactant_types);
    visit("reactant_coefficients", self.reactant_coefficients);
    visit("product_types", self.product_types);
    visit("product_coefficients", self.product_coefficients);
    visit("gamma", self.gamma);
    visit("attempted", self.attempted);
    visit("accepted", self.accepted);
  }
};

template <> struct Layout<Region> {
  static void members(auto& self, auto visit) {
    visit("slab", self.slab);
    visit("cylinder", self.cylinder);
  }
};

namespace {

using SystemRef = std::shared_ptr<System>;
using ByType = std::map<int, double>;

constexpr Dispatch root = Dispatch::root;
constexpr Dispatch collective = Dispatch::collective;
constexpr Choices<bool, 2> searches{"search_algorithm", {{{"order_n", false}, {"parallel", true}}}};

/// From a list of [type, number].
ByType by_type(Value const& rows, char const* name, Range const& range) {
  ByType map;
  for (Value const& row : admitted<List>(rows, name)) {
    auto const pair = admitted<List>(row, name);
    if (pair.size() != 2)
      fail(ErrorKind::invalid_argument, name, " needs a type and a number in each row");
    map[admitted<int>(pair[0], concat("a type in ", name), type_range)] =
        admitted<double>(pair[1], name, range);
  }
  return map;
}

List rows_of(ByType const& map) {
  List rows;
  for (auto const& [type, number] : map) rows.emplace_back(List{type, number});
  return rows;
}

/// Only the root's copy knows the reactions.
class ReactionMethod final : public Object {
 public:
  explicit ReactionMethod(Record given) : arguments(std::move(given)) {
    core.kT = take<double>(arguments, "kT");
    core.random.seed = take<std::uint64_t>(arguments, "seed");
    if (find(arguments, "constant_pH") != nullptr) core.pH = take<double>(arguments, "constant_pH");
    if (find(arguments, "exclusion_range") == nullptr) return;
    core.exclusion_range = take<double>(arguments, "exclusion_range");
    set_radii(entry_of(arguments, "exclusion_radius_per_type"));
    searches_in_parallel = searches.parse(take<std::string>(arguments, "search_algorithm"));
  }

  void set_radii(Value const& rows) {
    core.exclusion_radii = by_type(rows, "exclusion_radius_per_type", non_negative);
  }

  void add_reaction(double gamma, std::vector<int> reactants, std::vector<int> taken,
                    std::vector<int> products, std::vector<int> given, Value const& default_charges,
                    bool checks_neutrality) {
    Reaction const reaction{std::move(reactants), std::move(taken), std::move(products),
                            std::move(given), gamma};
    ByType charges = by_type(default_charges, "default_charges", {});
    for (auto const& [type, charge] : core.charges) {
      if (charges.try_emplace(type, charge).first->second == charge) continue;
      fail(ErrorKind::invalid_value, "the type ", type, " has the default charge ", charge,
           " already, from earlier default_charges");
    }
    check(reaction, charges, checks_neutrality);
    core.charges = std::move(charges);
    core.reactions.insert(core.reactions.end(), {reaction, reaction.reversed()});
    pending_.reset();
  }

  std::size_t forward_of(int reaction_id) const {
    if (reaction_id >= 0 && reaction_id < std::ssize(core.reactions) / 2)
      return 2 * static_cast<std::size_t>(reaction_id);
    fail(ErrorKind::invalid_index, "there is no reaction ", reaction_id);
  }

  void change_constant(int reaction_id, double gamma) {
    core.reactions[forward_of(reaction_id)].gamma = gamma;
    core.reactions[forward_of(reaction_id) + 1].gamma = 1 / gamma;
  }

  void delete_reaction(int reaction_id) {
    auto const first =
        core.reactions.begin() + static_cast<std::ptrdiff_t>(forward_of(reaction_id));
    core.reactions.erase(first, first + 2);
    pending_.reset();
  }

  int checked_direction(int direction) const {
    if (direction >= 0 && direction < std::ssize(core.reactions)) return direction;
    fail(ErrorKind::invalid_index, "there is no direction ", direction, " of a reaction");
  }

  double acceptance_rate(int direction) const {
    Reaction const& reaction = core.reactions[checked_direction(direction)];
    return static_cast<double>(reaction.accepted) /
           static_cast<double>(std::max<std::int64_t>(reaction.attempted, 1));
  }

  List reactions() const {
    List all;
    for (Reaction const& reaction : core.reactions) all.push_back(encode(reaction));
    return all;
  }

  void react(Context const& call, SystemRef const& system, std::int64_t steps) {
    in_world(system, [&](TrialWorld& world) {
      for (; steps > 0 && !call.interrupted(); --steps) {
        if (world.has_outgrown_solver()) return false;
        if (auto const proposal = core.propose(world))
          core.conclude(world, *proposal, core.probability(world, *proposal));
      }
      return true;
    });
  }

  double insertion_energy(SystemRef const& system, int reaction_id) {
    return once(system, [&](TrialWorld& world) {
      return core.insertion_energy(world, static_cast<int>(forward_of(reaction_id)));
    });
  }

  bool displace(SystemRef const& system, int type, int count) {
    return once(system, [&](TrialWorld& world) { return core.displace(world, type, count); });
  }

  // A trial in three calls, for a script that has its own rule of acceptance.
  Value propose(SystemRef const& system) {
    pending_ = once(system, [&](TrialWorld& world) { return core.propose(world); });
    proposed_at_ = system->state().revision();
    return pending_ ? List{pending_->direction, pending_->energy_change} : Value();
  }

  double probability(SystemRef const& system, int direction, Value const& energy_change) const {
    std::scoped_lock const lock(system->mutex());
    // It may be infinite.
    Array const energy = to_array(List{energy_change}, Dtype::real, "E_pot_diff");
    return core.probability(pending_world(*system),
                            {checked_direction(direction), energy.elements<double>().front()});
  }

  void conclude(SystemRef const& system, double chance) {
    auto const proposal = pending_;
    bool const is_unchanged = proposed_at_ == system->state().revision();
    once(system, [&](TrialWorld& world) {
      if (!proposal || !is_unchanged) fail_outside_trial();
      core.conclude(world, *proposal, chance);
      return true;
    });
  }

  Record saved() const {
    return {{"reactions", reactions()},
            {"default_charges", rows_of(core.charges)},
            {"volume", encode(core.volume)},
            {"region", encode(core.region)},
            {"non_interacting_type", non_interacting_type},
            {"draws", core.random.draws}};
  }

  void restore(Record const& state) {
    core.charges = by_type(entry_of(state, "default_charges"), "default_charges", {});
    for (Value const& reaction : take<List>(state, "reactions")) {
      core.reactions.push_back(admitted<Reaction>(reaction, "a reaction"));
    }
    core.volume = take<std::optional<double>>(state, "volume");
    core.region = take<Region>(state, "region");
    non_interacting_type = take<int>(state, "non_interacting_type");
    core.random.draws = take<std::uint64_t>(state, "draws");
  }

  Record const arguments;
  MonteCarlo core;
  int non_interacting_type = 100;
  bool searches_in_parallel = false;
  Value notes;

 private:
  void check(Reaction const& reaction, ByType const& charges, bool checks_neutrality) const {
    auto const& [reactants, taken, products, given, gamma, attempted, accepted] = reaction;
    if (reactants.size() != taken.size() || products.size() != given.size()) {
      fail(ErrorKind::invalid_value,
           "each type of a reaction needs one coefficient, but there are ", reactants.size(),
           " reactant_types, ", taken.size(), " reactant_coefficients, ", products.size(),
           " product_types and ", given.size(), " product_coefficients");
    }
    if (core.pH && (taken != std::vector{1} || given != std::vector{1, 1})) {
      fail(ErrorKind::invalid_value,
           "constant pH takes only the reaction [HA] -> [A, B], with the coefficients 1");
    }
    double change = 0;
    double scale = 0;
    for (auto const& [type, count] : reaction.net_changes()) {
      if (!charges.contains(type))
        fail(ErrorKind::invalid_state, "default_charges lacks the type ", type);
      change += count * charges.at(type);
      scale += std::abs(count * charges.at(type));
    }
    if (checks_neutrality && std::abs(change) > 1e-12 * scale) {
      fail(ErrorKind::invalid_value,
           "the reaction is not charge neutral: it changes the net charge by ", change);
    }
  }

  [[noreturn]] static void fail_outside_trial() {
    fail(ErrorKind::invalid_state,
         "no trial is under way, or the System has changed since it began");
  }

  TrialWorld const& pending_world(System const& system) const {
    TrialWorld const* const world = Trials::current_world(system);
    if (!pending_ || world == nullptr) fail_outside_trial();
    return *world;
  }

  void in_world(SystemRef const& system, std::function<bool(TrialWorld&)> const& work) {
    std::scoped_lock const lock(system->mutex());
    pending_.reset();
    Trials::run(*system, work);
  }

  template <class Work>
  std::invoke_result_t<Work, TrialWorld&> once(SystemRef const& system, Work work) {
    std::invoke_result_t<Work, TrialWorld&> result{};
    in_world(system, [&](TrialWorld& world) {
      result = work(world);
      return true;
    });
    return result;
  }

  std::optional<MonteCarlo::Proposal> pending_;
  Revision proposed_at_ = 0;
};

Field system_field() { return {"system", "Whose particles react."}; }
Field reaction_field() {
  return {"reaction_id", "Counts the reactions in the order in which they were added."};
}
Field gamma_field() {
  return {"gamma", "The equilibrium constant, in number densities.", positive};
}

void set_slab(ReactionMethod& self, SystemRef const& system, double start, double end) {
  if (start < 0 || end < start || end > system->state().box->edges.z) {
    fail(ErrorKind::invalid_value, "slab_start_z and slab_end_z must ascend within the box");
  }
  self.core.region = {.slab = {{start, end}}};
}

void set_cylinder(ReactionMethod& self, SystemRef const& system, double x, double y,
                  double radius) {
  Vec3d const& edges = system->state().box->edges;
  if (x > edges.x || y > edges.y)
    fail(ErrorKind::invalid_value, "center_x and center_y must be within the box");
  self.core.region = {.cylinder = {{x, y, radius}}};
}

void add_region(ClassBuilder<ReactionMethod>& builder) {
  builder
      .method({"set_volume",
               "The volume in the probability of acceptance.",
               root,
               {{"volume", "By default that of the box at the time.", positive}}},
              [](ReactionMethod& self, double volume) { self.core.volume = volume; })
      .method({"get_volume", "That volume.", root, {system_field()}},
              [](ReactionMethod& self, SystemRef const& system) {
                return self.core.volume.value_or(system->state().box->volume());
              })
      .method(
          {"set_wall_constraints_in_z_direction",
           "Puts particles only into a slab.",
           root,
           {system_field(), {"slab_start_z", "Its lower end."}, {"slab_end_z", "Its upper end."}}},
          &set_slab)
      .method({"get_wall_constraints_in_z_direction", "The ends of that slab.", root},
              [](ReactionMethod& self) {
                auto const& slab = self.core.region.slab;
                if (!slab) fail(ErrorKind::invalid_state, "no slab constraint is active");
                return *slab;
              })
      .method({"set_cylindrical_constraint_in_z_direction",
               "Puts particles only into a cylinder.",
               root,
               {system_field(),
                {"center_x", "Of its axis.", non_negative},
                {"center_y", "Of its axis.", non_negative},
                {"radius", "Its radius.", non_negative}}},
              &set_cylinder)
      .method({"remove_constraint", "Puts particles anywhere in the box again.", root},
              [](ReactionMethod& self) { self.core.region = {}; });
}

ClassBuilder<ReactionMethod> method_class(Registry& registry, char const* name, char const* help,
                                          std::vector<Field> fields) {
  fields.insert(fields.begin(),
                {field_of<double>("kT", "The thermal energy.", non_negative),
                 field_of<std::int64_t>("seed", "Of its random numbers.", non_negative)});
  auto builder = class_with_arguments<ReactionMethod>(
      registry, {name, "", help}, fields,
      [](Record given) { return std::make_shared<ReactionMethod>(std::move(given)); },
      {"constant_pH", "exclusion_radius_per_type", "search_algorithm"});
  constexpr Range coefficient{0, limits::reaction_partners};
  builder
      .method({"add_reaction",
               "Adds a reaction and its reverse.",
               root,
               {gamma_field(),
                {"reactant_types", "What it takes.", type_range},
                {"reactant_coefficients", "How many of each.", coefficient},
                {"product_types", "What it gives.", type_range},
                {"product_coefficients", "How many of each.", coefficient},
                {"default_charges", "A list of [type, charge]."},
                {"check_for_electroneutrality", "Refuses a change of the net charge.", {}, true}}},
              &ReactionMethod::add_reaction)
      .method({"change_reaction_constant",
               "Of both directions.",
               root,
               {reaction_field(), gamma_field()}},
              &ReactionMethod::change_constant)
      .method({"delete_reaction",
               "Removes both directions; later ids move down.",
               root,
               {reaction_field()}},
              &ReactionMethod::delete_reaction)
      .method({"get_acceptance_rate_reaction",
               "Accepted over attempted trials.",
               root,
               {{"reaction_id",
                 "Counts directions: 2k is reaction k forward, and 2k + 1 in reverse."}}},
              &ReactionMethod::acceptance_rate)
      .method({"set_non_interacting_type",
               "Only stored: trials need no such type.",
               root,
               {{"type", "A type.", non_negative}}},
              [](ReactionMethod& self, int type) { self.non_interacting_type = type; })
      .method({"get_non_interacting_type", "That type.", root},
              [](ReactionMethod& self) { return self.non_interacting_type; })
      .method({"displacement_mc_move_for_particles_of_type",
               "One trial that puts particles elsewhere; returns whether it was accepted.",
               collective,
               {system_field(),
                {"type_mc", "Their type.", non_negative},
                {"particle_number_to_be_changed", "How many.", non_negative, 1}}},
              &ReactionMethod::displace)
      .state(&ReactionMethod::saved, &ReactionMethod::restore, root);
  add_region(builder);
  add_notes(builder);
  return builder;
}

ClassBuilder<ReactionMethod> ensemble_class(Registry& registry, char const* name, char const* help,
                                            std::vector<Field> fields) {
  Field const radii{"exclusion_radius_per_type",
                    "A list of [type, radius]. Two listed types keep the sum of their radii.",
                    {},
                    List()};
  auto const search = field_of<std::string>("search_algorithm",
                                            "Only stored: 'order_n' or 'parallel'.", {}, "order_n");
  fields.insert(fields.end(),
                {field_of<double>("exclusion_range",
                                  "No particle is created or deleted closer than this to another.",
                                  non_negative),
                 radii, search});
  auto builder = method_class(registry, name, help, fields);
  builder
      .parameter(
          radii, [](ReactionMethod& self) { return rows_of(self.core.exclusion_radii); },
          &ReactionMethod::set_radii, root)
      .parameter(
          search, [](ReactionMethod& self) { return searches.name_of(self.searches_in_parallel); },
          [](ReactionMethod& self, std::string const& choice) {
            self.searches_in_parallel = searches.parse(choice);
          },
          root)
      .method({"reaction",
               "Makes trials, each of a random direction.",
               collective,
               {system_field(), {"steps", "How many.", non_negative, 1}}},
              &ReactionMethod::react)
      .method({"_propose",
               "Begins a trial: [direction, change of energy], or None if it has failed.",
               collective,
               {system_field()}},
              &ReactionMethod::propose)
      .method({"_probability",
               "Of its acceptance.",
               root,
               {system_field(),
                {"reaction_id", "The direction."},
                {"E_pot_diff", "The change of energy."}}},
              &ReactionMethod::probability)
      .method({"_conclude",
               "Ends it.",
               collective,
               {system_field(), {"probability", "Of its acceptance."}}},
              &ReactionMethod::conclude);
  return builder;
}

}  // namespace

void add_reaction_classes(Registry& registry) {
  ensemble_class(registry, "ReactionEnsemble", "Reactions at fixed equilibrium constants.", {});
  auto const pH = field_of<double>("constant_pH", "On the scale of the reactions' gamma.");
  ensemble_class(registry, "ConstantpHEnsemble", "The dissociation of acids at a fixed pH.", {pH})
      .parameter(
          pH, [](ReactionMethod& self) { return self.core.pH.value_or(0); },
          [](ReactionMethod& self, double value) { self.core.pH = value; }, root);
  method_class(registry, "WidomInsertion",
               "The excess chemical potential, from trials that are undone.", {})
      .method({"calculate_particle_insertion_potential_energy",
               "The change of the energy in one trial.",
               collective,
               {system_field(), reaction_field()}},
              &ReactionMethod::insertion_energy);
}

}  // namespace doppio::script
