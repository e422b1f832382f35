#include "base/error.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"

#include <cstdint>
#include <optional>

namespace doppio::script {
namespace {

/// From one number, or one for each axis.
Vec3d friction(Value const& value, char const* name) {
  Array const array = to_array(value, Dtype::real, name);
  non_negative.check(array, name);
  auto const numbers = array.elements<double>();
  if (array.shape().empty()) return {numbers[0], numbers[0], numbers[0]};
  if (array.shape() != Shape{3}) fail(ErrorKind::invalid_argument, name, " must be 1 or 3 numbers");
  return decode<Vec3d>(array);
}

class Thermostat final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  std::optional<double> temperature() const {
    auto const& langevin = state().dynamics->langevin;
    return langevin ? std::optional(langevin->kT) : std::nullopt;
  }

  void set_langevin(double kT, Value const& gamma, Value const& gamma_rotation, bool act_on_virtual,
                    std::optional<std::int64_t> seed) const {
    if (!seed) seed = system().langevin.seed;
    if (!seed) fail(ErrorKind::invalid_value, "the first set_langevin() needs a seed");
    LangevinSettings const settings{
        .seed = seed,
        .gamma = friction(gamma, "gamma"),
        .gamma_rotation =
            friction(gamma_rotation.is_none() ? gamma : gamma_rotation, "gamma_rotation"),
        .act_on_virtual = act_on_virtual};
    simulation().set_langevin(Langevin{kT, settings.gamma, static_cast<std::uint64_t>(*seed)});
    system().langevin = settings;
  }
};

class LangevinView final : public SystemPart {
 public:
  using SystemPart::SystemPart;
};

void add_langevin(Registry& registry) {
  using Self = LangevinView;
  part_class<Self>(registry, "Langevin", "The settings of a System's Langevin thermostat.")
      .read_only({"is_active", "Whether it is on."},
                 [](Self& self) { return self.state().dynamics->langevin.has_value(); })
      .read_only({"gamma", "The friction along each axis; -1 until it is set."},
                 [](Self& self) { return self.system().langevin.gamma; })
      .read_only({"gamma_rotation", "The friction of rotation; -1 until it is set."},
                 [](Self& self) { return self.system().langevin.gamma_rotation; })
      .read_only({"act_on_virtual", "Whether it acts on virtual sites."},
                 [](Self& self) { return self.system().langevin.act_on_virtual; })
      .read_only({"seed", "The seed of the noise; None until it is set."},
                 [](Self& self) { return self.system().langevin.seed; })
      .read_only({"philox_counter", "The steps taken with the thermostat on."},
                 [](Self& self) { return self.state().clock->langevin_counter; });
}

}  // namespace

void add_thermostat_classes(Registry& registry) {
  using Self = Thermostat;
  add_langevin(registry);
  part_class<Self>(registry, "Thermostat", "Couples a System to a heat bath.")
      .read_only({"kT", "The thermal energy of the bath; None if it is off."}, &Self::temperature)
      .method({"set_langevin",
               "Adds the friction -gamma v, and the noise that goes with it, to each force.",
               Dispatch::replicated,
               {{"kT", "The thermal energy.", non_negative},
                {"gamma", "The friction: one number, or one per axis. D = kT / gamma."},
                {"gamma_rotation", "The same for rotation; by default gamma.", {}, Value()},
                {"act_on_virtual", "Whether it acts on virtual sites.", {}, false},
                {"seed", "Of the noise. Required at first, and then remembered.", non_negative}}},
              &Self::set_langevin)
      .method({"turn_off", "Switches all thermostats off.", Dispatch::replicated},
              [](Self& self) { self.simulation().set_langevin(std::nullopt); });
}

}  // namespace doppio::script
