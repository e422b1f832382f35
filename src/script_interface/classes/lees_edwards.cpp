#include "script_interface/classes/choices.hpp"
#include "script_interface/classes/live_objects.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace doppio::script {
namespace {

using Protocol = std::optional<std::shared_ptr<ProtocolObject>>;

class LeesEdwards final : public SystemPart {
 public:
  using SystemPart::SystemPart;

  void set_boundary(std::string const& direction, std::string const& normal,
                    Protocol const& protocol) const {
    int const along = axis_names("shear_direction").parse(direction);
    int const across = axis_names("shear_plane_normal").parse(normal);
    if (along == across)
      fail(ErrorKind::invalid_value, "shear_direction and shear_plane_normal must differ");
    use(along, across, protocol);
  }

  Protocol protocol() const {
    auto const& boundary = system().live.boundary;
    return boundary ? Protocol(boundary->protocol) : std::nullopt;
  }

  void set_protocol(Protocol const& protocol) const {
    if (auto const boundary = system().live.boundary) {
      use(boundary->along, boundary->normal, protocol);
    } else if (protocol) {
      fail(ErrorKind::invalid_state, "call set_boundary_conditions() before setting a protocol");
    }
  }

  template <int LiveObjects::Boundary::* axis> std::optional<std::string> axis_name() const {
    auto const& boundary = system().live.boundary;
    return boundary ? std::optional(axis_names("").name_of((*boundary).*axis)) : std::nullopt;
  }

  Value saved() const {
    if (!protocol()) return {};
    return Record{{"shear_direction", encode(axis_name<&LiveObjects::Boundary::along>())},
                  {"shear_plane_normal", encode(axis_name<&LiveObjects::Boundary::normal>())},
                  {"protocol", encode(protocol())}};
  }

  void restore(Record const& saved) const {
    set_boundary(take<std::string>(saved, "shear_direction"),
                 take<std::string>(saved, "shear_plane_normal"), take<Protocol>(saved, "protocol"));
  }

 private:
  void use(int along, int normal, Protocol const& protocol) const {
    LiveObjects changed;
    if (protocol) changed.boundary = {along, normal, *protocol};
    simulation().set_shear(changed.shear());
    system().live.boundary = std::move(changed.boundary);
  }
};

struct Key {
  char const* name;
  double ShearProtocol::* member;
  char const* help;
};

void add_protocol(Registry& registry, char const* name, char const* help,
                  std::vector<Key> const& keys) {
  std::vector<Field> fields;
  fields.reserve(keys.size());
  for (Key const& key : keys) fields.push_back({key.name, key.help, {}, 0.0, {ValueKind::real}});
  auto const offsets = [](Object* self) -> ShearProtocol& {
    return static_cast<ProtocolObject&>(*self).offsets;
  };

  ClassBuilder<ProtocolObject> builder(registry, {name, "protocol", help});
  builder.constructor(fields, [keys](Object*, List const& values, Context const&) {
    auto made = std::make_shared<ProtocolObject>();
    for (std::size_t k = 0; k < keys.size(); ++k)
      made->offsets.*keys[k].member = values[k].as<double>();
    return encode(made);
  });
  for (std::size_t k = 0; k < keys.size(); ++k) {
    auto const member = keys[k].member;
    builder.parameter_untyped(
        fields[k], [=](Object* self, auto&&...) { return Value(offsets(self).*member); },
        [=](Object* self, List const& values, Context const&) {
          offsets(self).*member = values.front().as<double>();
          return Value();
        });
  }
}

void add_protocols(Registry& registry) {
  Key const start{"initial_pos_offset", &ShearProtocol::start, "The offset at time_0."};
  Key const time_0{"time_0", &ShearProtocol::time_0, "The time from which t counts."};
  add_protocol(registry, "Off", "No offset.", {});
  add_protocol(
      registry, "LinearShear", "The offset initial_pos_offset + shear_velocity t.",
      {start, {"shear_velocity", &ShearProtocol::velocity, "Of the image above the box."}, time_0});
  add_protocol(registry, "OscillatoryShear",
               "The offset initial_pos_offset + amplitude sin(omega t).",
               {start,
                {"amplitude", &ShearProtocol::amplitude, "Of the offset."},
                {"omega", &ShearProtocol::omega, "The angular frequency."},
                time_0});
}

}  // namespace

void add_lees_edwards_classes(Registry& registry) {
  using Self = LeesEdwards;
  using Boundary = LiveObjects::Boundary;
  add_protocols(registry);
  Field const protocol{"protocol", "How the offset goes with time; None for a plain box."};
  Field const direction{"shear_direction",
                        "The axis along which the images slide: 'x', 'y' or 'z'."};
  Field const normal{"shear_plane_normal", "The axis along which they are stacked."};
  part_class<Self>(registry, "LeesEdwards",
                   "Shear through periodic images that slide past each other.")
      .method({"set_boundary_conditions",
               "Switches the shear on.",
               Dispatch::replicated,
               {direction, normal, protocol}},
              &Self::set_boundary)
      .parameter(protocol, &Self::protocol, &Self::set_protocol)
      .unsaved()
      .state(&Self::saved, &Self::restore)
      .read_only(direction, &Self::axis_name<&Boundary::along>)
      .read_only(normal, &Self::axis_name<&Boundary::normal>)
      .read_only({"pos_offset", "Of the image above the box, at the present time."},
                 [](Self& self) { return self.system().current_box().shear.offset; })
      .read_only({"shear_velocity", "Of that image."},
                 [](Self& self) { return self.system().current_box().shear.velocity; });
}

}  // namespace doppio::script
