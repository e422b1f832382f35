// The part of Simulation that changes the box and its faces, and keeps all ranges within it.

#include "base/bound.hpp"
#include "base/error.hpp"
#include "decomposition/migration.hpp"
#include "electrostatics/checks.hpp"
#include "simulation/simulation.hpp"

#include <algorithm>
#include <utility>

namespace doppio {
namespace {

void check_range_fits(double range, Box const& box) {
  for (int axis = 0; axis < 3; ++axis) {
    if (box.periodic[axis] && range > box.edges[axis] / 2) {
      fail(ErrorKind::simulation, "the pair cutoff ", range,
           " is longer than half the periodic box edge ", box.edges[axis],
           "; cell_system.set_n_square() allows that");
    }
  }
}

void check_fluxes_fit(Transport const& transport, Box const& box) {
  if (transport.longest_range() > box.unique_range()) {
    fail(ErrorKind::simulation, "the cutoff ", transport.longest_range(),
         " of a flux is longer than half a periodic box edge");
  }
}

void check_shear_fits(std::optional<ShearProtocol> const& shear, Box const& box) {
  if (shear && !(box.periodic[shear->along] && box.periodic[shear->normal])) {
    fail(ErrorKind::invalid_state, "both axes of Lees-Edwards boundaries must be periodic");
  }
}

}  // namespace

void Simulation::set_pair_potential(int type_a, int type_b, Kept<PairPotential> const& potential) {
  if (acts(*potential) && !state_.list_settings->may_reach_far(type_a, type_b)) {
    check_range_fits(range_of(*potential), *state_.box);
  }
  state_.pair_table.edit().set(type_a, type_b, potential);
}

void Simulation::set_far_reaching(bool all, std::vector<int> types) {
  ListSettings changed = *state_.list_settings;
  changed.all_reach_far = all;
  changed.far_reaching_types = std::move(types);
  check_range_fits(changed.bounded_range(*state_.pair_table), *state_.box);
  state_.list_settings.edit() = std::move(changed);
}

void Simulation::set_transport(Transport transport) {
  check_fluxes_fit(transport, *state_.box);
  state_.transport.edit() = std::move(transport);
}

void Simulation::set_faces(Faces const& faces, Vec3<bool> const& periodic) {
  Box const box{state_.box->edges, periodic};
  check_box(box);
  if (periodic != state_.box->periodic) {
    fold_particles();
    auto const image = state_.particles.write(column::image);
    for (int axis = 0; axis < 3; ++axis) {
      if (faces.has_wall(axis)) std::fill_n(image.component(axis), state_.particles.size(), 0);
    }
    set_box(box);
  }
  state_.dynamics.edit().faces = faces;
  place_walls();
}

void Simulation::place_walls() {
  // Seeds the noise of DPD, and so is neither a constraint's place nor moved by one.
  constexpr int first_place = 1 << 20;
  Constraints& all = state_.constraints.edit();
  all.surfaces.resize(all.surfaces.size() - all.faces);
  all.shapes.resize(all.shapes.size() - std::exchange(all.faces, 0));
  for (int k = 0; k < Faces::count; ++k) {
    Face const& face = state_.dynamics->faces.all[k];
    if (face.type < 0) continue;
    bool const is_upper = k % 2 == 1;
    all.surfaces.push_back({.place = first_place + k,
                            .first_shape = static_cast<int>(all.shapes.size()),
                            .shapes = 1,
                            .type = face.type,
                            .penetrable = true,
                            .only_positive = true,
                            .velocity = face.velocity});
    all.shapes.emplace_back(
        Wall{along_axis(k / 2, is_upper ? -1.0 : 1.0), is_upper ? -state_.box->edges[k / 2] : 0});
    ++all.faces;
  }
  state_.loads.resize(all.surfaces.size());
}

void Simulation::set_shear(std::optional<ShearProtocol> const& protocol) {
  if (protocol == state_.dynamics->shear) return;
  check_shear_fits(protocol, *state_.box);
  state_.dynamics.edit().shear = protocol;
  align_shear();
}

void Simulation::fold_particles() {
  FaultLog image_counts_stay_at_their_limit;
  fold_positions(state_.particles, *state_.box, image_counts_stay_at_their_limit);
}

void Simulation::align_shear() {
  auto const& protocol = state_.dynamics->shear;
  Shear const shear = protocol ? protocol->at(state_.clock->time) : Shear();
  if (shear == state_.box->shear) return;
  fold_particles();
  state_.box.edit().shear = shear;
}

void Simulation::check_box(Box const& box) const {
  refuse_while_leased();
  for (int axis = 0; axis < 3; ++axis) check_bound("box_l", box.edges[axis], Bound::positive);
  if (box.edges != state_.box->edges && state_.constraints->need_fixed_box()) {
    fail(ErrorKind::invalid_state, "the box cannot change while there are constraints");
  }
  check_shear_fits(state_.dynamics->shear, box);
  check_range_fits(state_.list_settings->bounded_range(*state_.pair_table), box);
  check_fluxes_fit(*state_.transport, box);
  check_cutoff(state_.solver->given.cutoff, box, ErrorKind::simulation);
}

void Simulation::set_box(Box const& box) {
  check_box(box);
  Particles& particles = state_.particles;
  if (state_.box->shear.active) fold_particles();
  auto const for_each_unfolded = [&](auto visit) {
    auto const position = particles.read(column::position);
    auto const image = particles.read(column::image);
    for (int axis = 0; axis < 3; ++axis) {
      for (std::size_t i = 0; i < particles.size(); ++i) {
        visit(i, axis, state_.box->unfold(position(i, axis), image(i, axis), axis));
      }
    }
  };
  ranks_.fail_together([&] {
    for_each_unfolded([&](std::size_t i, int axis, double coordinate) {
      if (box.can_hold(coordinate, axis)) return;
      fail(ErrorKind::invalid_value, "'box_l' would put particle ", particles.read(column::id)(i),
           " more than ", limits::boxes_from_origin, " box edges from the origin");
    });
  });
  // Only now, since write access makes the forces stale.
  auto const position = particles.write(column::position);
  auto const image = particles.write(column::image);
  for_each_unfolded([&](std::size_t i, int axis, double coordinate) {
    auto const [inside, turns] = box.fold(coordinate, axis);
    position(i, axis) = inside;
    image(i, axis) = static_cast<std::int32_t>(turns);
  });
  for (int k = 0; k < Faces::count; ++k) {
    if (box.periodic[k / 2] != state_.box->periodic[k / 2])
      state_.dynamics.edit().faces.all[k] = {};
  }
  state_.box.edit() = {box.edges, box.periodic, state_.box->shear};
  place_walls();
}

void Simulation::rescale_box(Vec3d const& edges) {
  check_box({edges, state_.box->periodic});
  if (state_.box->shear.active) fold_particles();
  auto const position = state_.particles.write(column::position);
  for (int axis = 0; axis < 3; ++axis) {
    double const scale = edges[axis] / state_.box->edges[axis];
    for (std::size_t i = 0; i < state_.particles.size(); ++i) position(i, axis) *= scale;
  }
  state_.box.edit().edges = edges;
  place_walls();
}

}  // namespace doppio
