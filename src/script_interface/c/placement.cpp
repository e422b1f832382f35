#include "script_interface/c/named.hpp"

using namespace doppio::c;

namespace {

doppio::script::ObjectRef placed(doppio_handle system, int part) {
  constexpr std::array classes{"EnginePlacement", "BondsPlacement", "AnglesPlacement",
                               "DihedralsPlacement", "ElectrostaticsPlacement"};
  auto const owner = object_of_class(system, "System");
  return session::create(name_for(part, classes, "part"), {owner});
}

doppio_status call(doppio_handle system, int part, char const* method) {
  return guarded([&] { session::call(placed(system, part), method); });
}

doppio_status get_of_part(doppio_handle system, int part, char const* parameter, int* output) {
  return answer(output, [&] { return session::get(placed(system, part), parameter); });
}

doppio_status set_of_part(doppio_handle system, int part, char const* parameter, int number) {
  return guarded([&] { session::set(placed(system, part), parameter, unless_automatic(number)); });
}

}  // namespace

doppio_status doppio_part_to_device(doppio_handle system, int part) {
  return call(system, part, "to_device");
}

doppio_status doppio_part_from_device(doppio_handle system, int part) {
  return call(system, part, "from_device");
}

doppio_status doppio_part_is_on_device(doppio_handle system, int part, int* is_on_device) {
  return get_of_part(system, part, "on_device", is_on_device);
}

doppio_status doppio_part_get_device(doppio_handle system, int part, int* device) {
  return get_of_part(system, part, "device", device);
}

doppio_status doppio_part_set_device(doppio_handle system, int part, int device) {
  return device == DOPPIO_AUTOMATIC ? call(system, part, "clear_device")
                                    : set_of_part(system, part, "device", device);
}

doppio_status doppio_part_get_blocks(doppio_handle system, int part, int* blocks) {
  return get_of_part(system, part, "blocks", blocks);
}

doppio_status doppio_part_set_blocks(doppio_handle system, int part, int blocks) {
  return set_of_part(system, part, "blocks", blocks);
}

doppio_status doppio_part_get_threads(doppio_handle system, int part, int* threads) {
  return get_of_part(system, part, "threads", threads);
}

doppio_status doppio_part_set_threads(doppio_handle system, int part, int threads) {
  return set_of_part(system, part, "threads", threads);
}

doppio_status doppio_part_refresh(doppio_handle system, int part) {
  return call(system, part, "refresh");
}

doppio_status doppio_engine_refresh_potentials(doppio_handle system) {
  return call(system, DOPPIO_PART_ENGINE, "refresh_potentials");
}

doppio_status doppio_engine_refresh_fluxes(doppio_handle system) {
  return call(system, DOPPIO_PART_ENGINE, "refresh_fluxes");
}

doppio_status doppio_engine_refresh_boundary_conditions(doppio_handle system) {
  return call(system, DOPPIO_PART_ENGINE, "refresh_boundary_conditions");
}
