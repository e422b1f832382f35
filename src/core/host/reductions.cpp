#include "host/reductions.hpp"

#include <algorithm>
#include <cmath>

namespace doppio::host {

Vec3d force_moment(Particles const& particles) {
  auto const position = particles.read(column::position);
  auto const force = particles.read(column::force);
  Vec3d sum;
  for (std::size_t i = 0; i < particles.size(); ++i)
    sum += times(position.vector(i), force.vector(i));
  return sum;
}

double farthest_move(Particles const& particles, std::vector<Vec3d> const& earlier) {
  auto const position = particles.read(column::position);
  double farthest2 = 0;
  for (std::size_t i = 0; i < particles.size(); ++i) {
    farthest2 = std::max(farthest2, norm2(position.vector(i) - earlier[i]));
  }
  return std::sqrt(farthest2);
}

}  // namespace doppio::host
