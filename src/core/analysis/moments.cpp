#include "analysis/moments.hpp"

#include "engine/body.hpp"

namespace doppio {
namespace {

Vec3d summed(Vec3d const& own, Communicator const& ranks) {
  std::array sums{own.x, own.y, own.z};
  ranks.sum(sums);
  return {sums[0], sums[1], sums[2]};
}

}  // namespace

Moments moments_of(State const& state, Communicator const& ranks, TypeFilter const& types,
                   bool by_mass) {
  TypeSet const chosen(types);
  Bodies const bodies(state.particles);
  auto const for_each = [&](auto visit) {
    for (Index i = 0; i < std::ssize(state.particles); ++i) {
      Body const body = bodies[i];
      if (!chosen.contains(body.type()) || (by_mass && body.is_site())) continue;
      visit(by_mass ? body.mass() : 1, body.unfolded(*state.box), body.velocity);
    }
  };

  Moments found;
  for_each([&](double weight, Vec3d const& position, Vec3d const& velocity) {
    found.weight += weight;
    found.centre += weight * position;
    found.angular_momentum += weight * cross(position, velocity);
  });
  ranks.sum(std::span(&found.weight, 1));
  if (found.weight == 0) return found;
  found.centre = (1 / found.weight) * summed(found.centre, ranks);
  found.angular_momentum = summed(found.angular_momentum, ranks);
  for_each([&](double weight, Vec3d const& position, Vec3d const& /*velocity*/) {
    Vec3d const arm = position - found.centre;
    for (int k = 0; k < 9; ++k) found.spread[k] += weight * arm[k / 3] * arm[k % 3];
  });
  ranks.sum(found.spread);
  return found;
}

Vec3d linear_momentum(State const& state, Communicator const& ranks) {
  auto const velocity = state.particles.read(column::velocity);
  auto const mass = state.particles.read(column::mass);
  Vec3d own;
  for (std::size_t i = 0; i < state.particles.size(); ++i) {
    own += mass.value_or(i, 1) * velocity.vector(i);
  }
  return summed(own, ranks);
}

}  // namespace doppio
