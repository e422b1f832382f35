#include "base/error.hpp"
#include "script_interface/classes/choices.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

namespace doppio::script {

template <> struct Layout<Langevin> {
  static void members(auto& self, auto visit) {
    visit("kT", self.kT);
    visit("gamma", self.gamma);
    visit("gamma_rotation", self.gamma_rotation);
    visit("seed", self.seed);
    visit("act_on_virtual", self.acts_on_sites);
    visit("follows_shear", self.follows_shear);
  }
};

template <> struct Layout<DpdThermostat> {
  static void members(auto& self, auto visit) {
    visit("kT", self.kT);
    visit("seed", self.seed);
  }
};

template <> struct Layout<NptThermostat> {
  static void members(auto& self, auto visit) {
    visit("kT", self.kT);
    visit("gamma0", self.gamma0);
    visit("gammav", self.gammav);
    visit("seed", self.seed);
  }
};

namespace {

using Seed = std::optional<std::int64_t>;

constexpr Choices<bool, 2> flows{"flow", {{{"rest", false}, {"shear", true}}}};

/// From one number, or one for each axis.
Vec3d friction(Value const& value, char const* name) {
  Array const array = to_array(value, Dtype::real, name);
  non_negative.check(array, name);
  auto const numbers = array.elements<double>();
  if (array.shape().empty()) return {numbers[0], numbers[0], numbers[0]};
  if (array.shape() != Shape{3}) fail(ErrorKind::invalid_argument, name, " must be 1 or 3 numbers");
  return decode<Vec3d>(array);
}

template <class AnyDynamics, class Visit> void for_each_bath(AnyDynamics& dynamics, Visit visit) {
  auto const if_on = [&](auto& bath) {
    if (bath) visit(*bath);
  };
  if_on(dynamics.langevin);
  if_on(dynamics.brownian);
  if_on(dynamics.dpd);
  if_on(dynamics.npt);
}

std::uint64_t seed_or(Seed const& given, std::optional<std::uint64_t> const& earlier) {
  if (given) return static_cast<std::uint64_t>(*given);
  if (!earlier) fail(ErrorKind::invalid_value, "a thermostat needs a seed when it is first set");
  return *earlier;
}

void for_each_thermostat(auto visit) {
  visit("langevin", &Dynamics::langevin);
  visit("brownian", &Dynamics::brownian);
  visit("dpd", &Dynamics::dpd);
  visit("npt_iso", &Dynamics::npt);
  visit("thermalized_bond_seed", &Dynamics::bond_seed);
}

Record thermostats_of(Dynamics const& dynamics) {
  Record record;
  for_each_thermostat(
      [&](char const* name, auto member) { record.emplace_back(name, encode(dynamics.*member)); });
  return record;
}

void restore_thermostats(Dynamics& dynamics, Record const& record) {
  for_each_thermostat([&]<class T>(char const* name, T Dynamics::* member) {
    dynamics.*member = take<T>(record, name);
  });
}

class Thermostat final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  std::optional<double> temperature() const {
    std::optional<double> kT;
    for_each_bath(*state().dynamics, [&](auto const& bath) { kT = bath.kT; });
    return kT;
  }

  template <auto kind>
  void set_solvent(double kT, Value const& gamma, Value const& gamma_rotation, bool act_on_virtual,
                   Seed seed, std::optional<std::string> const& flow) const {
    set(kind, seed,
        Langevin{.kT = kT,
                 .gamma = friction(gamma, "gamma"),
                 .gamma_rotation =
                     friction(gamma_rotation.is_none() ? gamma : gamma_rotation, "gamma_rotation"),
                 .acts_on_sites = act_on_virtual,
                 .follows_shear = flow && flows.parse(*flow)});
  }
  void set_npt(double kT, double gamma0, double gammav, Seed seed) const {
    set(&Dynamics::npt, seed, NptThermostat{kT, gamma0, gammav});
  }
  void set_dpd(double kT, Seed seed) const { set(&Dynamics::dpd, seed, DpdThermostat{kT}); }

  void set_thermalized_bond(Seed seed) const {
    auto& last = system().last_thermostats.bond_seed;
    last = seed_or(seed, last);
    simulation().edit_dynamics().bond_seed = last;
  }

  void turn_off() const {
    Dynamics& dynamics = simulation().edit_dynamics();
    dynamics.langevin = dynamics.brownian = std::nullopt;
    dynamics.dpd.reset();
    dynamics.npt.reset();
    bool const is_seeded_by_a_bond =
        std::ranges::any_of(state().bond_table->entries(), [](auto const& entry) {
          auto const* const bond = std::get_if<ThermalizedBond>(&entry.potential);
          return bond != nullptr && bond->seed >= 0;
        });
    if (!is_seeded_by_a_bond) dynamics.bond_seed.reset();
  }

 private:
  /// All that are on share one kT, which only one that is on already may change.
  template <class Bath>
  void set(std::optional<Bath> Dynamics::* kind, Seed const& seed, Bath bath) const {
    auto& last = system().last_thermostats.*kind;
    bath.seed = seed_or(seed, last ? std::optional(last->seed) : std::nullopt);
    double const present = temperature().value_or(bath.kT);
    if (present != bath.kT && !((*state().dynamics).*kind)) {
      fail(ErrorKind::invalid_state, "kT is ", bath.kT, ", but another thermostat is on with ",
           present);
    }
    Dynamics& dynamics = simulation().edit_dynamics();
    dynamics.*kind = last = bath;
    for_each_bath(dynamics, [&](auto& other) { other.kT = bath.kT; });
  }
};

class ThermostatView final : public SystemPart {
 public:
  using SystemPart::SystemPart;
};

using View = ThermostatView;

/// Of the settings that the thermostat had last, or `unset` if it has never been on.
template <auto kind, auto member, class T> T setting(View const& self, T unset) {
  auto const& last = self.system().last_thermostats.*kind;
  return last ? T((*last).*member) : unset;
}

template <auto kind, auto counter>
ClassBuilder<View> view_class(Registry& registry, char const* name, char const* help) {
  auto builder = part_class<View>(registry, name, help);
  builder
      .read_only({"is_active", "Whether it is on."},
                 [](View& self) { return ((*self.state().dynamics).*kind).has_value(); })
      .read_only({"seed", "The seed of the noise; None until it is set."},
                 [](View& self) -> Seed {
                   auto const& last = self.system().last_thermostats.*kind;
                   if (!last) return std::nullopt;
                   if constexpr (requires { last->seed; }) {
                     return last->seed;
                   } else {
                     return *last;
                   }
                 })
      .read_only({"philox_counter", "The steps taken with it on."},
                 [](View& self) { return (*self.state().clock).*counter; });
  return builder;
}

template <auto kind, auto counter>
void add_solvent_view(Registry& registry, char const* name, char const* help) {
  view_class<kind, counter>(registry, name, help)
      .read_only(
          {"gamma", "The friction along each axis; -1 until it is set."},
          [](View& self) { return setting<kind, &Langevin::gamma>(self, Vec3d{-1, -1, -1}); })
      .read_only({"gamma_rotation", "The friction of rotation; -1 until it is set."},
                 [](View& self) {
                   return setting<kind, &Langevin::gamma_rotation>(self, Vec3d{-1, -1, -1});
                 })
      .read_only({"act_on_virtual", "Whether it acts on virtual sites."},
                 [](View& self) { return setting<kind, &Langevin::acts_on_sites>(self, false); })
      .read_only({"flow", "Of the solvent: 'rest' or 'shear'."}, [](View& self) {
        return flows.name_of(setting<kind, &Langevin::follows_shear>(self, false));
      });
}

void add_views(Registry& registry) {
  add_solvent_view<&Dynamics::langevin, &Clock::langevin_counter>(
      registry, "Langevin", "The settings of a System's Langevin thermostat.");
  add_solvent_view<&Dynamics::brownian, &Clock::brownian_counter>(
      registry, "Brownian", "The settings of a System's Brownian thermostat.");
  view_class<&Dynamics::npt, &Clock::npt_counter>(registry, "IsotropicNpt",
                                                  "The settings of a System's NpT thermostat.")
      .read_only(
          {"gamma0", "The friction of the particles; -1 until it is set."},
          [](View& self) { return setting<&Dynamics::npt, &NptThermostat::gamma0>(self, -1.0); })
      .read_only({"gammav", "The friction of the piston; -1 until it is set."}, [](View& self) {
        return setting<&Dynamics::npt, &NptThermostat::gammav>(self, -1.0);
      });
  view_class<&Dynamics::dpd, &Clock::dpd_counter>(registry, "DPDThermostat",
                                                  "The settings of a System's DPD thermostat.");
  view_class<&Dynamics::bond_seed, &Clock::bond_counter>(
      registry, "ThermalizedBondThermostat", "The noise of a System's thermalized bonds.");
}

}  // namespace

void add_thermostat_classes(Registry& registry) {
  using Self = Thermostat;
  constexpr Dispatch replicated = Dispatch::replicated;
  add_views(registry);
  Field const kT{"kT", "The thermal energy.", non_negative};
  Field const seed{"seed", "Of the noise. Required at first, and then remembered.", non_negative};
  std::vector<Field> const solvent{
      kT,
      {"gamma", "The friction: one number, or one per axis of the body. D = kT / gamma."},
      {"gamma_rotation", "The same for rotation; by default gamma.", {}, Value()},
      {"act_on_virtual", "Whether Langevin's forces act on virtual sites.", {}, false},
      seed,
      {"flow",
       "Of the solvent: 'rest', the default, or 'shear' for the linear profile of the Lees-Edwards "
       "boundaries, which is at rest in the middle of the box."}};
  part_class<Self>(registry, "Thermostat", "Couples a System to a heat bath.")
      .read_only({"kT", "The thermal energy of the bath; None if it is off."}, &Self::temperature)
      .method({"set_langevin",
               "Adds the friction -gamma v, and the noise that goes with it, to each force.",
               replicated, solvent},
              &Self::set_solvent<&Dynamics::langevin>)
      .method({"set_brownian", "The solvent of integrator.set_brownian_dynamics().", replicated,
               solvent},
              &Self::set_solvent<&Dynamics::brownian>)
      .method({"set_npt",
               "The bath of integrator.set_isotropic_npt().",
               replicated,
               {kT,
                {"gamma0", "The friction of the particles.", non_negative},
                {"gammav", "The friction of the piston.", non_negative},
                seed}},
              &Self::set_npt)
      .method({"set_dpd",
               "Switches on the friction and noise of the pair interactions named dpd.",
               replicated,
               {kT, seed}},
              &Self::set_dpd)
      .method({"set_thermalized_bond",
               "Switches on the noise that a ThermalizedBond needs.",
               replicated,
               {seed}},
              &Self::set_thermalized_bond)
      .method({"turn_off",
               "Switches all thermostats off, apart from thermalized bonds that have a seed of "
               "their own.",
               replicated},
              &Self::turn_off)
      .state(
          [](Self& self) {
            return Record{{"active", thermostats_of(*self.state().dynamics)},
                          {"last", thermostats_of(self.system().last_thermostats)}};
          },
          [](Self& self, Record const& saved) {
            restore_thermostats(self.simulation().edit_dynamics(), take<Record>(saved, "active"));
            restore_thermostats(self.system().last_thermostats, take<Record>(saved, "last"));
          });
}

}  // namespace doppio::script
