#include "host/twins.hpp"

#include "host/scalar/scalar_loops.hpp"
#include "host/simd/simd_loops.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace doppio::test {

std::vector<Vec3d> HostSystem::read(Column<double> column) const {
  Particles const& particles = state.particles;
  auto const id = particles.read(column::id);
  auto const image = particles.read(column::image);
  std::vector<Vec3d> values(particles.size());
  for (std::size_t i = 0; i < particles.size(); ++i) {
    Vec3d& value = values[id(i)] = particles.read(column).vector(i);
    for (int axis = 0; column.id == column::position.id && axis < 3; ++axis) {
      value[axis] = state.box->unfold(value[axis], image(i, axis), axis);
    }
  }
  return values;
}

void HostSystem::displace(std::span<Vec3d const> moves) {
  auto const id = state.particles.read(column::id);
  auto const position = state.particles.write(column::position);
  for (std::size_t i = 0; i < state.particles.size(); ++i) position.add(i, moves[id(i)]);
}

Twins::Twins(Precision precision)
    : scalar(host::scalar_loops()), vector(host::simd_loops(precision)) {}

void on_every_target(std::function<void(Precision)> const& check) {
  for (std::int64_t const target : host::simd_targets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(host::simd_target(), hwy::TargetName(target));
    for (Precision const precision : {Precision::fp64, Precision::mixed}) {
      SCOPED_TRACE(host::simd_target() + (precision == Precision::fp64 ? " fp64" : " mixed"));
      check(precision);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

void add_particles(State& state, std::span<Vec3d const> positions) {
  std::vector<ParticleId> ids(positions.size());
  std::iota(ids.begin(), ids.end(), 0);
  state.particles.append(ids);
  auto const position = state.particles.write(column::position);
  for (ParticleId const id : ids) position.set(id, positions[id]);
}

void add_bond(State& state, int bond_id, ParticleId holder, ParticleId partner) {
  Bond bond{.id = bond_id, .holder = holder};
  bond.partners[0] = partner;
  for (ParticleId const member : {holder, partner}) {
    auto const held = state.particles.bonds(member);
    std::vector<Bond> bonds(held.begin(), held.end());
    bonds.push_back(bond);
    state.particles.set_bonds(member, bonds);
  }
}

void add_exclusion(State& state, ParticleId a, ParticleId b) {
  for (auto const& [member, other] : {std::pair(a, b), std::pair(b, a)}) {
    auto const held = state.particles.exclusions(member);
    std::vector<ParticleId> excluded(held.begin(), held.end());
    excluded.insert(std::ranges::upper_bound(excluded, other), other);
    state.particles.set_exclusions(member, excluded);
  }
}

}  // namespace doppio::test
