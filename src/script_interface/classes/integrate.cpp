#include "base/error.hpp"
#include "script_interface/classes/accumulators.hpp"
#include "script_interface/classes/choices.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"
#include "script_interface/object/warnings.hpp"
#include "simulation/preparation.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace doppio::script {

/// An integration scheme with its parameters. It belongs to no System.
class Scheme final : public Object {
 public:
  explicit Scheme(Dynamics chosen) : choice(std::move(chosen)) {}

  Dynamics const choice;  ///< only the part that selects the scheme
};

namespace {

class IntegratorHandle final : public SystemPart {
 public:
  IntegratorHandle(std::shared_ptr<System> system, std::optional<std::shared_ptr<Scheme>> scheme)
      : SystemPart(std::move(system)) {
    if (scheme) set_scheme(std::move(*scheme));
  }

  Value scheme() const { return system().scheme ? encode(system().scheme) : Value(); }
  void set_scheme(std::shared_ptr<Scheme> scheme) {
    Dynamics& dynamics = simulation().edit_dynamics();
    dynamics.descent = scheme->choice.descent;
    dynamics.barostat = scheme->choice.barostat;
    dynamics.is_overdamped = scheme->choice.is_overdamped;
    dynamics.is_single_stage = scheme->choice.is_single_stage;
    simulation().stop_piston();
    system().scheme = std::move(scheme);
  }

  std::optional<std::int64_t> run(Context const& context, std::int64_t steps, bool recalc_forces,
                                  bool reuse_forces, std::optional<std::int64_t> until_step) {
    if (until_step) steps = steps_until(*until_step, steps);
    if (recalc_forces && reuse_forces) {
      fail(ErrorKind::invalid_value, "recalc_forces and reuse_forces contradict each other");
    }
    InitialForces forces = InitialForces::evaluate_if_stale;
    if (recalc_forces) forces = InitialForces::evaluate;
    if (reuse_forces) forces = InitialForces::reuse;
    AutomaticUpdates updates(system());
    Observer* const observer = system().accumulators.empty() ? nullptr : &updates;
    std::int64_t taken = 0;
    for (bool goes_on = true; goes_on; forces = InitialForces::evaluate_if_stale) {
      Simulation& reviewed = system().reviewed();
      std::int64_t const stretch =
          std::min(steps - taken, reviewed.steps_until_review().value_or(steps));
      std::int64_t const done = reviewed.run(stretch, forces, context.interrupted, observer);
      taken += done;
      goes_on = done == stretch && taken < steps;
    }
    system().report_to_solver();
    if (char const* const caveat = caveat_of_run(state());
        caveat != nullptr && taken > 0 && context.communicator.is_root())
      warn(caveat);
    return state().dynamics->descent ? std::optional(taken) : std::nullopt;
  }

 private:
  std::int64_t steps_until(std::int64_t goal, std::int64_t steps) const {
    if (steps != 1) fail(ErrorKind::invalid_value, "run() takes steps or until_step, not both");
    auto const present = static_cast<std::int64_t>(state().clock->step);
    if (goal < present) {
      fail(ErrorKind::invalid_value, "until_step is ", goal, ", but the System is at step ",
           present);
    }
    return goal - present;
  }
};

/// `choose(arguments...)` returns the Scheme's choice.
template <class... Arguments>
ClassBuilder<Scheme> scheme_class(Registry& registry, char const* name, char const* help,
                                  std::vector<Field> fields, Dynamics (*choose)(Arguments...)) {
  using Passed = detail::ScriptArguments<Arguments...>;
  Passed::declare(fields);
  ClassBuilder<Scheme> builder(registry, {name, "integrator", help});
  builder.constructor(std::move(fields), [choose](Object*, List const& values, Context const&) {
    return Passed::call(
        [&](Arguments... arguments) { return std::make_shared<Scheme>(choose(arguments...)); },
        values);
  });
  return builder;
}

template <double SteepestDescent::* member> double descent_parameter(Scheme& scheme) {
  return scheme.choice.descent.value_or(SteepestDescent{}).*member;
}

void add_descent(Registry& registry) {
  Range const range{.lowest = 0, .refusal = ErrorKind::invalid_argument};
  Field const f_max{"f_max", "A run ends once all forces are below this.", range};
  Field const gamma{"gamma", "The displacement per force.", range};
  Field const longest{"max_displacement", "The longest move of a coordinate in a step.", range};
  scheme_class(
      registry, "SteepestDescent", "Moves each particle along its force.", {f_max, gamma, longest},
      +[](double f_max, double gamma, double longest) {
        return Dynamics{.descent = SteepestDescent{f_max, gamma, longest}};
      })
      .read_only(f_max, &descent_parameter<&SteepestDescent::f_max>)
      .read_only(gamma, &descent_parameter<&SteepestDescent::gamma>)
      .read_only(longest, &descent_parameter<&SteepestDescent::max_displacement>);
}

constexpr Choices<bool, 2> barostats{"barostat", {{{"Andersen", false}, {"MTK", true}}}};

Dynamics choose_barostat(double pressure, double piston, Vec3<bool> coupled, bool cubic_box,
                         std::string const& name) {
  if (coupled == Vec3<bool>())
    fail(ErrorKind::invalid_argument, "direction must be true for at least one axis");
  return {.barostat = Barostat{pressure, piston, coupled, cubic_box, barostats.parse(name)}};
}

Barostat barostat_of(Scheme const& scheme) { return scheme.choice.barostat.value_or(Barostat()); }

void add_barostat(Registry& registry) {
  constexpr ErrorKind refusal = ErrorKind::invalid_argument;
  Field const pressure{"ext_pressure", "The pressure to hold.", {.lowest = 0, .refusal = refusal}};
  Field const piston{
      "piston", "The mass of the piston.", {.lowest = positive.lowest, .refusal = refusal}};
  Field const direction{
      "direction", "The axes whose edges scale, all by one factor.", {}, List{true, true, true}};
  Field const cubic{
      "cubic_box", "Whether the other edges take the length of the last that scales.", {}, false};
  Field const kind{"barostat",
                   "'Andersen' for a piston that moves the volume, or 'MTK' for one that moves the "
                   "logarithm of an edge.",
                   {},
                   "Andersen"};
  scheme_class(registry, "VelocityVerletIsotropicNPT",
               "Velocity Verlet at constant pressure. It needs thermostat.set_npt().",
               {pressure, piston, direction, cubic, kind}, &choose_barostat)
      .read_only(pressure, [](Scheme& self) { return barostat_of(self).pressure; })
      .read_only(piston, [](Scheme& self) { return barostat_of(self).piston_mass; })
      .read_only(direction, [](Scheme& self) { return barostat_of(self).coupled; })
      .read_only(cubic, [](Scheme& self) { return barostat_of(self).cubic_box; })
      .read_only(kind,
                 [](Scheme& self) { return barostats.name_of(barostat_of(self).moves_strain); });
}

void add_schemes(Registry& registry) {
  scheme_class(
      registry, "VelocityVerlet", "The velocity Verlet scheme.", {}, +[] { return Dynamics(); });
  scheme_class(
      registry, "SymplecticEuler", "A whole kick, then the drift. It is of first order.", {},
      +[] { return Dynamics{.is_single_stage = true}; });
  scheme_class(
      registry, "BrownianDynamics", "Overdamped motion. It needs thermostat.set_brownian().", {},
      +[] { return Dynamics{.is_overdamped = true}; });
  add_descent(registry);
  add_barostat(registry);
}

}  // namespace

void add_integrate_classes(Registry& registry) {
  using Self = IntegratorHandle;
  add_schemes(registry);

  Field const scheme{"integrator", "The active scheme."};
  ClassBuilder<Self> builder(registry, {"IntegratorHandle", "part", "Advances a System in time."});
  add_clock_parameters(builder);
  add_owner(builder);
  builder
      .constructor<std::shared_ptr<System>, std::optional<std::shared_ptr<Scheme>>>(
          {{"system", "The owner."}, scheme})
      .parameter(scheme, &Self::scheme, &Self::set_scheme)
      .state(&Self::scheme, &Self::set_scheme)
      .method(
          {"run",
           "Takes steps. Steepest descent returns how many it took before it converged.",
           Dispatch::collective,
           {{"steps", "How many; 0 only brings the forces up to date.", non_negative, 1},
            {"recalc_forces", "Evaluate the forces first, even if they are current.", {}, false},
            {"reuse_forces", "Start from the stored forces, even if they are stale.", {}, false},
            {"until_step", "In place of steps: the value of `step` at which to end.",
             non_negative}}},
          &Self::run);
}

}  // namespace doppio::script
