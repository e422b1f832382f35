#include "analysis/centre_of_mass.hpp"

#include "engine/body.hpp"

#include <array>

namespace doppio {

CentreOfMass centre_of_mass(State const& state, Communicator const& ranks) {
  Bodies const bodies(state.particles);
  std::array<double, 7> sums{};
  for (Index i = 0; i < std::ssize(state.particles); ++i) {
    Body const body = bodies[i];
    if (body.is_site()) continue;
    Vec3d const position = body.unfolded(*state.box);
    for (int axis = 0; axis < 3; ++axis) {
      sums[axis] += body.mass() * position[axis];
      sums[3 + axis] += body.mass() * body.velocity[axis];
    }
    sums[6] += body.mass();
  }
  ranks.sum(sums);
  double const per_mass = sums[6] > 0 ? 1 / sums[6] : 0;
  return {per_mass * Vec3d{sums[0], sums[1], sums[2]}, per_mass * Vec3d{sums[3], sums[4], sums[5]}};
}

}  // namespace doppio
