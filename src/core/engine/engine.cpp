#include "engine/engine.hpp"

#include <algorithm>

namespace doppio {

double usable_skin(State const& state, double preferred) {
  double skin = state.list_settings->skin.value_or(preferred);
  for (int axis = 0; axis < 3; ++axis) {
    if (state.box->periodic[axis]) skin = std::min(skin, 0.5 * state.box->edges[axis]);
  }
  return skin;
}

}  // namespace doppio
