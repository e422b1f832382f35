#include "cuda/kernels/body_thread.cuh"
#include "cuda/kernels/warp_sums.cuh"
#include "engine/body_forces.hpp"

namespace doppio::cuda {
namespace {

__global__ __launch_bounds__(block_size,
                             2) void move_bodies(__grid_constant__ DeviceState const state,
                                                 __grid_constant__ BodyState const bodies,
                                                 BodyWork work) {
  BodyThread const thread(state, bodies);
  if (thread.is_halted) return;
  Laws const& laws = bodies.laws;
  double impact = 0;
  if (thread.is_owned) {
    Body body = thread.sorted(thread.i, work.has(Stage::propagate) ? thread.side ^ 1 : thread.side);
    Vec3d const before = body.position;
    auto const report = [&](FaultKind kind) { thread.report(kind, body); };
    if (work.has(Stage::propagate)) {
      double const steepest = propagate(body, laws, report);
      if (laws.usual == Equation::descent && steepest >= laws.descent.f_max)
        state.control->unsettled_at = bodies.now;
    }
    if (work.has(Stage::scale_box)) follow_box(body, laws, report);
    thread.store_position(body, before, laws.box.shear.offset);
    thread.store_velocity(body);
    if (work.sums_impact) impact = piston_impact(body, laws);
  }
  if (work.sums_impact) put(bodies.sums, slot::impact, impact);
}

/// For all threads, since it sums.
__device__ void add_constraints(BodyThread const& thread, Body const& body,
                                BodyState const& bodies) {
  Surroundings const& around = bodies.around;
  if (thread.is_owned && around.field_count > 0)
    body.add_force(around.field(body, bodies.laws).force);
  for (int k = 0; k < around.surface_count; ++k) {
    Contact const contact =
        thread.is_owned ? around.touch(around.surfaces[k], body, bodies.laws) : Contact();
    if (contact.violates) thread.report(FaultKind::inside_surface, body, around.surfaces[k].place);
    put(bodies.sums, bodies.first_load() + 4 * k, -contact.force, contact.normal_force);
  }
}

__device__ void sum_centres(BodyThread const& thread, Body const& body, BodyState const& bodies) {
  int const own = thread.is_owned ? fixed_centre_of(body, bodies.centre_types, bodies.centres) : -1;
  for (int k = 0; k < bodies.centres; ++k) {
    put(bodies.sums, slot::first_centre + 4 * k, k == own ? body.force() : Vec3d(),
        k == own ? body.mass() : 0);
  }
}

__device__ void finish_body(BodyThread const& thread, Body& body, BodyState const& bodies,
                            BodyWork work) {
  Laws const& laws = bodies.laws;
  if (work.has(Stage::fix_centres)) {
    int const k = fixed_centre_of(body, bodies.centre_types, bodies.centres);
    if (k >= 0) fix_centre(body, bodies.sums.totals + slot::first_centre + 4 * k);
  }
  if (work.has(Stage::limit_forces))
    limit_force(body, laws, [&](FaultKind kind) { thread.report(kind, body); });
  if (work.has(Stage::close_step)) {
    close_step(body, laws);
    thread.store_velocity(body);
  }
  if (work.has(Stage::slide)) {
    Vec3d const before = body.position;
    slide(body, laws);
    thread.store_position(body, before, laws.next_offset);
  }
}

/// Shapes take many registers, which a system without them does not pay for.
template <bool has_constraints>
__global__ __launch_bounds__(block_size,
                             2) void act_on_bodies(__grid_constant__ DeviceState const state,
                                                   __grid_constant__ BodyState const bodies,
                                                   BodyWork work) {
  BodyThread const thread(state, bodies);
  if (thread.is_halted) return;
  Body body = thread.is_owned ? thread.own() : Body{bodies.columns, not_found};
  if (thread.is_owned) {
    if (work.has(Stage::clear_torques)) bodies.columns.torque.set(body.row, {});
    if (work.has(Stage::own_drives)) add_own_drive(body);
    if (work.has(Stage::body_thermostat)) add_langevin(body, bodies.laws);
  }
  if constexpr (has_constraints) add_constraints(thread, body, bodies);
  if (thread.is_owned) finish_body(thread, body, bodies, work);
  if (work.sums_centres) sum_centres(thread, body, bodies);
  if (work.sums_impact)
    put(bodies.sums, slot::impact, thread.is_owned ? piston_impact(body, bodies.laws) : 0);
}

}  // namespace

void launch_body_work(Launcher const& launcher, DeviceState const& state, BodyState const& bodies,
                      BodyWork work) {
  bool const moves = work.has(Stage::propagate) || work.has(Stage::scale_box);
  auto* const acting = work.has(Stage::constraints) ? act_on_bodies<true> : act_on_bodies<false>;
  launch_for_each_body(launcher, moves ? move_bodies : acting, state, bodies, work);
}

}  // namespace doppio::cuda
