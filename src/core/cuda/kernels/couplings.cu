// The pair forces that need more than a distance.

#include "cuda/kernels/body_thread.cuh"
#include "cuda/kernels/exact_sums.cuh"
#include "cuda/kernels/row.cuh"
#include "cuda/kernels/warp_sums.cuh"

#include <type_traits>

namespace doppio::cuda {
namespace {

struct Coupling {
  Vec3d force, torque;
  double virial = 0;
};

template <bool with_ellipsoids>
__device__ __forceinline__ Coupling couple_with_all(DeviceState const& state,
                                                    BodyState const& bodies,
                                                    BodyThread const& thread, Body const& own) {
  Laws const& laws = bodies.laws;
  Viewpoint<double> const view(state, thread.side, thread.i);
  auto const id_of = [&](Index j) { return static_cast<ParticleId>(state.lists.anchor[j].w); };
  Coupling sum;
  auto const couple = [&](Index j, bool is_excluded) {
    auto const [separation, type_class] = view(j);
    Vec3d const d = separation;
    PairEntry const entry = state.pairs.between(view.type_class(), type_class);
    if (norm2(d) >= entry.range * entry.range) return;
    state.pairs.for_each(entry, [&]<class Formula>(Formula const& formula) {
      if constexpr (std::is_same_v<Formula, Dpd>) {
        if (!laws.dpd.active) return;
        Body const other = thread.sorted(j, thread.side);
        Vec3d const u =
            laws.box.relative_velocity(own.position, own.velocity, other.position, other.velocity);
        sum.force +=
            dpd_force(formula, d, u, laws.dpd.xi(id_of(thread.i), id_of(j)), laws.dpd.scale);
      } else if constexpr (with_ellipsoids && std::is_same_v<Formula, GayBerne>) {
        if (is_excluded) return;
        Vec3d const theirs = thread.sorted(j, thread.side).orientation().director();
        OrientedPair const pair = oriented_pair(formula, d, own.orientation().director(), theirs);
        sum.force += pair.force;
        sum.torque += pair.torque;
        sum.virial += 0.5 * dot(times(laws.coupled, d), pair.force);
      }
    });
  };
  Row(state.lists, thread.i).for_each_index([&](Index j) { couple(j, false); });
  if (laws.dpd.active) for_each_excluded(state, bodies, own.row, [&](Index j) { couple(j, true); });
  return sum;
}

template <bool with_ellipsoids>
__global__ __launch_bounds__(block_size,
                             2) void add_couplings(__grid_constant__ DeviceState const state,
                                                   __grid_constant__ BodyState const bodies) {
  BodyThread const thread(state, bodies);
  if (thread.is_halted) return;
  Coupling sum;
  if (thread.is_owned) {
    Body const own = thread.own();
    sum = couple_with_all<with_ellipsoids>(state, bodies, thread, own);
    own.add_force(sum.force);
    if constexpr (with_ellipsoids) bodies.columns.torque.set(own.row, sum.torque);
  }
  if constexpr (with_ellipsoids) put(bodies.sums, slot::ellipsoid_virial, sum.virial);
}

/// Each of two particles counts half of their pair.
__global__ void weigh_friction(__grid_constant__ DeviceState const state,
                               __grid_constant__ BodyState const bodies,
                               __grid_constant__ ExactSums::View const sums) {
  BodyThread const thread(state, bodies);
  if (!thread.is_owned) return;
  Body const own = thread.own();
  Viewpoint<double> const view(state, thread.side, thread.i);
  Vec3d rows[3];
  auto const add = [&](Index j) {
    auto const [separation, type_class] = view(j);
    Vec3d const d = separation;
    PairEntry const entry = state.pairs.between(view.type_class(), type_class);
    state.pairs.for_each(entry, [&]<class Formula>(Formula const& formula) {
      if constexpr (std::is_same_v<Formula, Dpd>) {
        Body const other = thread.sorted(j, thread.side);
        Vec3d const u =
            state.box.relative_velocity(own.position, own.velocity, other.position, other.velocity);
        Vec3d const force = dpd_force(formula, d, u, {}, 0);
        for (int row = 0; row < 3; ++row) rows[row] += (d[row] / 2) * force;
      }
    });
  };
  Row(state.lists, thread.i).for_each_index(add);
  for_each_excluded(state, bodies, own.row, add);
  for (int k = 0; k < 9; ++k) offer(sums, k, rows[k / 3][k % 3]);
}

}  // namespace

void launch_friction_virial(Launcher const& launcher, DeviceState const& state,
                            BodyState const& bodies, ExactSums::View const& sums) {
  launch_for_each_body(launcher, weigh_friction, state, bodies, sums);
}

void launch_couplings(Launcher const& launcher, DeviceState const& state, BodyState const& bodies,
                      bool with_ellipsoids) {
  launch_for_each_body(launcher, with_ellipsoids ? add_couplings<true> : add_couplings<false>,
                       state, bodies);
}

}  // namespace doppio::cuda
