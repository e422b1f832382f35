#include "base/error.hpp"
#include "engine/placement.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/classes/system.hpp"

#include <memory>
#include <optional>
#include <utility>

namespace doppio::script {
namespace {

/// One member of `system.offload`.
class PlacedPart : public SystemPart {
 public:
  PlacedPart(std::shared_ptr<System> system, Part part)
      : SystemPart(std::move(system)), part_(part) {}

  bool on_device() const { return placed().on_device; }
  void to_device() const { simulation().place(part_, /*on_device=*/true); }
  void from_device() const { simulation().place(part_, /*on_device=*/false); }

  int device() const {
    gpu::Context const& context = simulation().context();
    if (on_device() && context.holds_device()) return context.device().id;
    return context.chosen_device().value_or(-1);
  }
  void set_device(int id) const { choose_device(id == -1 ? std::nullopt : std::optional(id)); }
  void clear_device() const { choose_device(std::nullopt); }

  std::optional<int> blocks() const { return placed().blocks; }
  std::optional<int> threads() const { return placed().threads; }
  void set_blocks(std::optional<int> count) const {
    simulation().set_launch_shape(part_, count, threads());
  }
  void set_threads(std::optional<int> count) const {
    simulation().set_launch_shape(part_, blocks(), count);
  }

  void refresh() const { simulation().refresh(part_); }
  template <EngineTable table> void refresh_table() const { simulation().refresh(table); }
  void refresh_terms(List const& terms) const {
    if (!on_device()) return;
    for (Value const& term : terms) {
      BondObject const& bond = *system().bonds.at(system().bonds.id_of(term));
      if (part_of(static_cast<BondedKind>(partner_count(*bond.potential))) != part_) {
        fail(ErrorKind::invalid_value, bond.class_info().name, " is not among the ",
             name_of(part_));
      }
    }
    refresh();
  }

 private:
  PartPlacement const& placed() const { return simulation().placement()[part_]; }

  void choose_device(std::optional<int> id) const {
    if (simulation().placement().engine.on_device) {
      fail(ErrorKind::invalid_state,
           "the device cannot change while the engine is on it; call from_device() first");
    }
    simulation().context().choose_device(id);
  }

  Part part_;
};

ClassBuilder<PlacedPart> placed_class(Registry& registry, Part part, char const* name,
                                      char const* help) {
  using Self = PlacedPart;
  ClassBuilder<Self> builder(registry, {name, "offload", help, std::string(name_of(part))});
  builder
      .constructor({{.name = "system", .help = "The owner.", .type = {ValueKind::object}}},
                   [part](Object*, List const& values, Context const&) {
                     auto system = decode<std::shared_ptr<System>>(values[0]);
                     return encode(std::make_shared<Self>(std::move(system), part));
                   })
      .read_only({"on_device", "Whether this part runs on the GPU."}, &Self::on_device)
      .parameter({"device",
                  "The GPU that all parts share; -1 off the device if none has been chosen. It "
                  "cannot be set while the engine is on the device."},
                 &Self::device, &Self::set_device, Dispatch::collective)
      .parameter({"blocks",
                  "The blocks of this part's kernel; None is automatic. Set it off the device.",
                  {.lowest = 1}},
                 &Self::blocks, &Self::set_blocks)
      .parameter({"threads",
                  "The threads in each block; None is automatic. Set it off the device.",
                  {.lowest = 1, .highest = PartPlacement::most_threads}},
                 &Self::threads, &Self::set_threads)
      .method({"to_device", "Moves this part to the GPU, or raises.", Dispatch::collective},
              &Self::to_device)
      .method({"from_device", "Moves this part to the host.", Dispatch::collective},
              &Self::from_device)
      .method({"clear_device", "Goes back to the default GPU.", Dispatch::collective},
              &Self::clear_device);
  return builder;
}

Method refresh_method(char const* name, char const* what) {
  return {name, concat("Uploads ", what, " again, if on the device. No edit needs this."),
          Dispatch::collective};
}

void add_bonded_part(Registry& registry, Part part, char const* name, char const* help) {
  Method refresh = refresh_method("refresh", "the terms and their potentials");
  refresh.arguments = {{"bonds", "Registered bonds of this kind, or their ids.", {}, List()}};
  placed_class(registry, part, name, help).method(std::move(refresh), &PlacedPart::refresh_terms);
}

}  // namespace

void add_offload_classes(Registry& registry) {
  using Self = PlacedPart;
  placed_class(registry, Part::engine, "EnginePlacement",
               "Where the particles are, and with them pair forces and integration.")
      .method(refresh_method("refresh", "the particles and all tables"), &Self::refresh)
      .method(refresh_method("refresh_potentials", "the pair potentials"),
              &Self::refresh_table<EngineTable::potentials>)
      .method(refresh_method("refresh_fluxes", "the fluxes"),
              &Self::refresh_table<EngineTable::fluxes>)
      .method(refresh_method("refresh_boundary_conditions", "the box and its periodicity"),
              &Self::refresh_table<EngineTable::boundary_conditions>);
  add_bonded_part(registry, Part::bonds, "BondsPlacement", "Where two-body bonds are evaluated.");
  add_bonded_part(registry, Part::angles, "AnglesPlacement", "Where angles are evaluated.");
  add_bonded_part(registry, Part::dihedrals, "DihedralsPlacement",
                  "Where dihedrals are evaluated.");
  placed_class(registry, Part::electrostatics, "ElectrostaticsPlacement",
               "Where the mesh of P3M is. The rest of a solver is with the engine.")
      .method(refresh_method("refresh", "the solver"), &Self::refresh);
}

}  // namespace doppio::script
