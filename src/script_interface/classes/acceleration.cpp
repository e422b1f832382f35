#include "script_interface/classes/acceleration.hpp"

#include "base/environment.hpp"
#include "script_interface/classes/choices.hpp"
#include "script_interface/classes/registry.hpp"
#include "script_interface/object/warnings.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <iostream>
#include <string>

namespace doppio::script {
namespace {

int code_of(Acceleration mode) { return static_cast<int>(mode); }

/// From a name, or a code as a number or as text. Errors speak of it as `parameter`.
Acceleration parse_mode(Value const& given, std::string_view parameter = "acceleration") {
  auto const* const code = given.as_if<std::int64_t>();
  if (code == nullptr && given.kind() != ValueKind::text) {
    fail(ErrorKind::invalid_argument, parameter, " must be a name or a code, not ",
         describe(given));
  }
  std::string const text = code != nullptr ? std::to_string(*code) : given.as<std::string>();
  for (auto const& [name, mode] : acceleration_names) {
    if (text == std::to_string(code_of(mode))) return mode;
  }
  return Choices<Acceleration, acceleration_names.size()>{parameter, acceleration_names}.parse(
      text);
}

/// Once per process, since a script may make any number of Systems.
void announce_fallback(Simulation const& simulation) {
  static std::atomic_flag announced;
  ModeChoice const& mode = simulation.mode();
  if (mode.obstacle.empty() || !simulation.ranks().is_root() || announced.test_and_set()) return;
  std::cerr << concat("doppio: gpu-default falls back to ", name_of(mode.in_use), ": ",
                      mode.obstacle, '\n');
}

int code_of_default() {
  auto const mode = default_acceleration();
  return mode ? code_of(*mode) : -1;
}

Record engine_of(System& self) {
  Simulation const& simulation = self.simulation;
  Placement const preset = with_preset({}, simulation.mode().in_use);
  Record parts;
  for (Part const part : all_parts) {
    PartPlacement const& placed = simulation.placement()[part];
    bool const was_moved = placed.on_device != preset[part].on_device;
    parts.emplace_back(name_of(part), Record{{"on_device", was_moved ? placed.on_device : Value()},
                                             {"blocks", encode(placed.blocks)},
                                             {"threads", encode(placed.threads)}});
  }
  return {{"acceleration", code_of(simulation.acceleration())},
          {"default", code_of_default()},
          {"parts", std::move(parts)}};
}

void restore_placement(Simulation& simulation, Acceleration mode, Record const& parts) {
  simulation.set_acceleration(Acceleration::cpu_simd);  // shapes are set off the device
  for (Part const part : all_parts) {
    auto const placed = take<Record>(parts, name_of(part));
    simulation.set_launch_shape(part, take<std::optional<int>>(placed, "blocks"),
                                take<std::optional<int>>(placed, "threads"));
  }
  simulation.set_acceleration(mode);
  for (Part const part : all_parts) {
    auto const place = take<std::optional<bool>>(take<Record>(parts, name_of(part)), "on_device");
    if (place) simulation.place(part, *place);
  }
}

/// The System goes on where it was, unless the user has since changed the default.
void restore_engine(System& self, Record const& saved) {
  Simulation& simulation = self.simulation;
  Communicator const& ranks = simulation.ranks();
  Acceleration const mode = parse_mode(entry_of(saved, "acceleration"));
  int const earlier = take<int>(saved, "default");
  auto const present = static_cast<int>(ranks.max(ranks.is_root() ? code_of_default() : -1));
  if (present != earlier && (present >= 0 || code_of(mode) == earlier)) return;
  try {
    restore_placement(simulation, mode, take<Record>(saved, "parts"));
    announce_fallback(simulation);
  } catch (Error const& error) {
    if (error.kind() != ErrorKind::no_device &&
        error.kind() != ErrorKind::unsupported_architecture) {
      throw;
    }
    simulation.set_acceleration(is_gpu(mode) ? Acceleration::cpu_simd : mode);
    if (ranks.is_root())
      warn(concat("this System was on a GPU, and goes on without: ", error.what()));
  }
}

Record timings_of(System& self, bool reset) {
  RunRecord const record = self.simulation.record();
  if (reset) self.simulation.reset_record();
  Record all{{"total", record.seconds}};
  double rest = record.seconds - record.sampling;
  for (std::size_t k = 0; k + 1 < phase_names.size(); ++k) {
    all.emplace_back(phase_names[k], record.timings.seconds[k]);
    rest -= record.timings.seconds[k];
  }
  all.insert(all.end(), {{"accumulators", record.sampling},
                         {std::string(phase_names.back()), std::max(rest, 0.0)},
                         {"steps", record.steps},
                         {"list_builds", record.list_builds},
                         {"messages", record.timings.sent.messages},
                         {"bytes", record.timings.sent.bytes}});
  return all;
}

class AccelerationModes final : public Object {};

bool has_gpu(Context const& call) {
  return !gpu::obstacle(GpuContext(call.communicator).core().census());
}

}  // namespace

std::optional<Acceleration> default_acceleration() {
  constexpr char const* variable = "DOPPIO_ACCELERATION";
  auto const text = environment(variable);
  return text ? std::optional(parse_mode(*text, variable)) : std::nullopt;
}

void add_acceleration_members(ClassBuilder<System>& builder) {
  builder
      .parameter(
          {"acceleration",
           "What runs where: 'none', 'cpu-simd', 'gpu-default', 'gpu-library' or 'gpu-cuda'. It "
           "may be set by its code too."},
          [](System& self) { return std::string(name_of(self.simulation.acceleration())); },
          [](System& self, Value const& mode) {
            self.simulation.set_acceleration(parse_mode(mode));
            announce_fallback(self.simulation);
          },
          Dispatch::collective)
      .unsaved()
      .parameter(
          math_mode_field(),
          [](System& self) { return math_modes.name_of(self.simulation.math_mode()); },
          [](System& self, std::string const& name) {
            self.simulation.set_math_mode(math_modes.parse(name));
          },
          Dispatch::collective)
      .parameter(
          {"threads",
           "Of each rank. None leaves them to the size of the system and the cores at hand.",
           {1, limits::threads_per_rank}},
          [](System& self) { return self.simulation.threads(); },
          [](System& self, std::optional<int> threads) { self.simulation.set_threads(threads); })
      .read_only(
          {"threads_in_use", "Of each rank, in the next run."},
          [](System& self) { return self.simulation.threads_in_use(); }, Dispatch::collective)
      .method({"timings",
               "Where the time of all runs so far has gone on the first rank, in seconds; and some "
               "counts.",
               Dispatch::root,
               {{"reset", "Whether to start counting anew afterwards.", {}, false}}},
              &timings_of)
      .read_only({"context", "The GPU context that it works in."},
                 [](System& self) { return self.gpu_context; })
      .unsaved()
      .parameter({"_engine", "For checkpoints."}, &engine_of, &restore_engine, Dispatch::collective)
      .method({"explain",
               "Tells where each part of the step runs, in which precision, why, and what crosses "
               "the bus per step; and names what makes this set-up slow.",
               Dispatch::collective},
              [](System& self) { return self.simulation.explain(); });
}

void add_acceleration_classes(Registry& registry) {
  using Self = AccelerationModes;
  Field const mode{"mode", "A name, in any letter case, or a code."};

  ClassBuilder<Self>(registry, {"AccelerationModes", "", "Facts about the acceleration modes."})
      .constructor<>({})
      .method({"parse", "The code of a mode.", Dispatch::root, {mode}},
              [](Self&, Value const& given) { return code_of(parse_mode(given)); })
      .method({"name", "A mode's own name.", Dispatch::root, {mode}},
              [](Self&, Value const& given) { return std::string(name_of(parse_mode(given))); })
      .method({"is_gpu", "Whether a mode asks for a GPU.", Dispatch::root, {mode}},
              [](Self&, Value const& given) { return is_gpu(parse_mode(given)); })
      .method({"is_available",
               "Whether every rank has what a mode asks for.",
               Dispatch::collective,
               {mode}},
              [](Self&, Context const& call, Value const& given) {
                return !is_gpu(parse_mode(given)) || has_gpu(call);
              })
      .method({"fallback",
               "The code of the nearest mode that runs here, which may be the mode itself.",
               Dispatch::collective,
               {mode}},
              [](Self&, Context const& call, Value const& given) {
                Acceleration const asked = parse_mode(given);
                return code_of(fallback(asked, is_gpu(asked) && has_gpu(call)));
              });
}

}  // namespace doppio::script
