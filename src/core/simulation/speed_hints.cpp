#include "simulation/speed_hints.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace doppio {

std::string hints_on_speed(State const& state, Communicator const& ranks, Acceleration mode,
                           Placement const& placement, double steps_per_list) {
  std::string text;
  auto const hint = [&](bool applies, auto const&... words) {
    if (applies) text += concat("\nslow: ", words...);
  };
  std::int64_t const count = ranks.sum(std::ssize(state.particles));
  bool const on_device = placement.engine.on_device;
  double const range = state.pair_table->longest_range();
  double const neighbours = 4 * std::numbers::pi / 3 * range * range * range *
                            static_cast<double>(count) / state.box->volume();
  auto const& skin = state.list_settings->skin;

  hint(mode == Acceleration::none,
       "'none' is the scalar reference; 'cpu-simd' is the one for work");
  hint(on_device && count > 0 && count < 2000,
       "so few particles cannot keep a GPU busy; try 'cpu-simd'");
  hint(on_device && ranks.size() > 1, "on several GPU ranks the host takes part in every step");
  hint(ranks.size() > 1 && count > 0 && count / ranks.size() < 500,
       "with so few particles on each rank, a step is mostly communication; try fewer ranks, or "
       "--replicas");
  hint(steps_per_list > 0 && steps_per_list < 3,
       "the lists lasted fewer than three steps in the last run; ",
       skin ? "cell_system.skin may be too small" : "particles move far in a step");
  // Where particles are far apart, a wide skin costs little.
  double const widening = skin && range > 0 ? std::pow(1 + *skin / range, 3) : 1;
  hint(widening > 4 && widening * neighbours > 100,
       "cell_system.skin is so wide that few of the listed pairs are within the cutoff");
  hint(neighbours > 2000, "the cutoff ", range, " can reach about ",
       static_cast<std::int64_t>(neighbours), " neighbours");
  hint(state.pair_table->has<GayBerne>() && !on_device,
       "with Gay-Berne, all pairs take the scalar loop");
  hint(on_device && std::ranges::any_of(*state.callbacks, &Callback::needs_host),
       "a NumPy callback takes the particles off the GPU in every step");
  hint(on_device && state.box->shear.active, "under shear the GPU works in double");
  return text;
}

}  // namespace doppio
