#include "simulation/explanation.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <string_view>

namespace doppio {
namespace {

std::string reason_for(ModeChoice const& mode, bool has_device_work) {
  if (!mode.obstacle.empty()) return concat("since gpu-default fell back: ", mode.obstacle);
  if (mode.asked != mode.in_use) return "the best that gpu-default found";
  if (mode.in_use == Acceleration::gpu_library && !has_device_work) {
    return "as selected; nothing in this system has work for the GPU's libraries";
  }
  return mode.in_use == Acceleration::cpu_simd ? "the default" : "as selected";
}

std::string device_line(gpu::Context const& context) {
  gpu::Device const& device = context.device();
  return concat("\ndevice: ", device.id, ", ", device.name, ", compute capability ",
                gpu::capability_text(device.capability), ", target ",
                gpu::capability_text(context.compute_capability_target()));
}

std::string part_line(std::string_view place, DevicePart const& part) {
  return concat('\n', name_of(part.part), ": ", place, ", ",
                part.precision == Precision::fp64 ? "fp64" : "mixed", " (", part.method,
                "); across the bus per step: ", part.traffic);
}

}  // namespace

std::string explanation(ModeChoice const& mode, Placement const& placement, Engine const& engine,
                        gpu::Context const& context) {
  std::vector<DevicePart> const on_device = engine.device_parts();
  std::string text =
      concat("acceleration: ", name_of(mode.in_use), ", ", reason_for(mode, !on_device.empty()));
  if (placement != with_preset(placement, mode.in_use)) text += "; changed through system.offload";
  if (context.holds_device()) text += device_line(context);

  for (Part const part : all_parts) {
    auto const found = std::ranges::find(on_device, part, &DevicePart::part);
    if (found != on_device.end()) {
      text += part_line("device", *found);
    } else if (placement[part].on_device) {
      text += concat('\n', name_of(part), ": device, with no work in this system");
    } else {
      bool const is_vectorised =
          mode.in_use != Acceleration::none &&
          (part == Part::engine ||
           ((part == Part::bonds || part == Part::electrostatics) && !placement.engine.on_device));
      bool const has_choice = is_vectorised && part == Part::engine;
      Precision const precision =
          has_choice ? host_precision(mode.in_use, context.math_mode()) : Precision::fp64;
      std::string method = is_vectorised ? "vector loops" : "scalar loops";
      if (precision == Precision::mixed) method += "; double for DPD and Gay-Berne";
      text += part_line("host", {part, precision, method, "nothing"});
    }
  }
  return text;
}

}  // namespace doppio
