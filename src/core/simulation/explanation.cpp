#include "simulation/explanation.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <array>
#include <string_view>

namespace doppio {
namespace {

constexpr std::array<std::string_view, 2> part_names{"engine", "bonds"};

std::string reason_for(ModeChoice const& mode) {
  if (!mode.obstacle.empty()) return concat("since gpu-default fell back: ", mode.obstacle);
  if (mode.asked != mode.in_use) return "the best that gpu-default found";
  if (mode.in_use == Acceleration::gpu_library) {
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
  return concat('\n', part.name, ": ", place, ", ",
                part.precision == Precision::fp64 ? "fp64" : "mixed", " (", part.method,
                "); across the bus per step: ", part.traffic);
}

}  // namespace

std::string explanation(ModeChoice const& mode, Engine const& engine, gpu::Context const& context) {
  std::string text = concat("acceleration: ", name_of(mode.in_use), ", ", reason_for(mode));
  if (context.holds_device()) text += device_line(context);

  std::vector<DevicePart> const on_device = engine.device_parts();
  for (std::string_view const name : part_names) {
    if (std::ranges::count(on_device, name, &DevicePart::name) > 0) continue;
    text += part_line(
        "host", {.name = std::string(name),
                 .precision = host_precision(mode.in_use, context.math_mode()),
                 .method = mode.in_use == Acceleration::none ? "scalar loops" : "vector loops",
                 .traffic = "nothing"});
  }
  for (DevicePart const& part : on_device) text += part_line("device", part);
  return text;
}

}  // namespace doppio
