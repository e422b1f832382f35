#include "cuda/kernels/body_thread.cuh"
#include "cuda/kernels/warp_sums.cuh"

#include <type_traits>

namespace doppio::cuda {
namespace {

/// Calls `visit(bond, entry, place, other)` for the bonds of this kind that a particle is an end
/// of.
template <class Kind, class Visit>
__device__ void for_each_end(DeviceState const& state, BodyThread const& thread, Index home,
                             Visit visit) {
  int place = -1;
  for (BondedEntry const entry : state.bonds.row(home)) {
    ++place;
    state.bonds.potentials[entry.slot()].visit([&]<class Formula>(Formula const& bond) {
      if constexpr (std::is_same_v<Formula, Kind>)
        visit(bond, entry, place, thread.at_home(entry.others[0]));
    });
  }
}

__global__ void thermalize(__grid_constant__ DeviceState const state,
                           __grid_constant__ BodyState const bodies) {
  BodyThread const thread(state, bodies);
  if (thread.is_halted || !thread.is_owned) return;
  Body const own = thread.own();
  for_each_end<ThermalizedBond>(
      state, thread, own.row,
      [&](ThermalizedBond const& bond, BondedEntry const& entry, int, Body const& other) {
        own.add_force(thermalized_force(bond, entry.slot(), own, other, bodies.laws));
      });
}

__global__ void survey(__grid_constant__ DeviceState const state,
                       __grid_constant__ BodyState const bodies, RigidStage stage, bool is_last) {
  BodyThread const thread(state, bodies);
  if (thread.is_halted) return;
  RigidSums sums;
  if (thread.is_owned) {
    Body const own = thread.own();
    Vec3d wish;
    for_each_end<RigidBond>(
        state, thread, own.row,
        [&](RigidBond const& bond, BondedEntry const& entry, int place, Body const& other) {
          Correction const correction = rigid_correction(bond, stage, own, other, bodies.laws);
          wish += correction.change;
          sums.add(correction);
          if (is_last && correction.is_unmet && entry.is_held())
            thread.report(FaultKind::unmet_rigid_bond, own, place);
        });
    sums.add(own, bodies.laws, bodies.wishes[thread.i] = wish, bodies.courses[thread.i]);
  }
  put(bodies.sums, slot::survey, {sums.unmet, sums.size, sums.wish2}, sums.wish_course);
}

__global__ void correct(__grid_constant__ DeviceState const state,
                        __grid_constant__ BodyState const bodies, RigidStage stage, double memory,
                        double stride) {
  BodyThread const thread(state, bodies);
  if (thread.is_halted || !thread.is_owned) return;
  Body body = thread.own();
  Vec3d const before = body.position;
  Vec3d& course = bodies.courses[thread.i];
  course = bodies.wishes[thread.i] + memory * course;
  apply_correction(body, stage, stride * course, bodies.laws);
  thread.store_velocity(body);
  if (stage == RigidStage::positions)
    thread.store_position(body, before, bodies.laws.box.shear.offset);
}

__global__ void place_sites(__grid_constant__ DeviceState const state,
                            __grid_constant__ BodyState const bodies) {
  BodyThread const thread(state, bodies);
  if (thread.is_halted || !thread.is_owned) return;
  Body site = thread.own();
  if (!site.follows_another()) return;
  Index const reference = state.sites.reference_of(site.row);
  if (reference == not_found) return thread.report(FaultKind::missing_reference, site);
  Vec3d const before = site.position;
  place_site(site, thread.at_home(reference), bodies.laws);
  thread.store_position(site, before, bodies.laws.box.shear.offset);
  thread.store_velocity(site);
}

/// Each reference gathers from its sites, in a fixed order.
__global__ void pass_site_forces(__grid_constant__ DeviceState const state,
                                 __grid_constant__ BodyState const bodies) {
  BodyThread const thread(state, bodies);
  if (thread.is_halted) return;
  double virial = 0;
  if (thread.is_owned) {
    Body const reference{bodies.columns, state.sorted.home[thread.i]};
    for (Index const site : state.sites.followers_of(reference.row)) {
      virial += pass_force({bodies.columns, site}, reference, bodies.laws);
    }
  }
  put(bodies.sums, slot::site_virial, virial);
}

}  // namespace

void launch_thermalized_bonds(Launcher const& launcher, DeviceState const& state,
                              BodyState const& bodies) {
  launch_for_each_body(launcher, thermalize, state, bodies);
}

void launch_place_sites(Launcher const& launcher, DeviceState const& state,
                        BodyState const& bodies) {
  launch_for_each_body(launcher, place_sites, state, bodies);
}

void launch_pass_site_forces(Launcher const& launcher, DeviceState const& state,
                             BodyState const& bodies) {
  launch_for_each_body(launcher, pass_site_forces, state, bodies);
}

void launch_rigid_survey(Launcher const& launcher, DeviceState const& state,
                         BodyState const& bodies, RigidStage stage, bool is_last) {
  launch_for_each_body(launcher, survey, state, bodies, stage, is_last);
}

void launch_rigid_correction(Launcher const& launcher, DeviceState const& state,
                             BodyState const& bodies, RigidStage stage, double memory,
                             double stride) {
  launch_for_each_body(launcher, correct, state, bodies, stage, memory, stride);
}

}  // namespace doppio::cuda
