#include "electrostatics/checks.hpp"

#include "base/fault.hpp"
#include "electrostatics/ewald.hpp"

#include <unistd.h>

#include <algorithm>
#include <numbers>

namespace doppio {
namespace {

bool is_cube(Vec3d const& edges) { return edges.x == edges.y && edges.y == edges.z; }

void check_neutrality(Solver const& solver, ChargeTotals const& totals, ErrorKind kind) {
  constexpr double rounding = 2e-12;
  double const excess = std::abs(totals.net) / totals.smallest;
  if (auto const& tolerance = solver.neutrality_tolerance;
      tolerance && excess > 0 && excess >= *tolerance) {
    fail(kind, "the system is not charge neutral: its net charge is ", totals.net,
         "; add counterions, or pass check_neutrality=False");
  }
  if (auto const& slab = solver.p3m.slab; slab && slab->has_contrast() && excess >= rounding) {
    fail(kind, "ELC with a dielectric contrast or a constant potential cannot have the net charge ",
         totals.net);
  }
}

}  // namespace

void check_cutoff(double cutoff, Box const& box, ErrorKind kind) {
  if (cutoff > box.unique_range()) {
    fail(kind, "the solver's r_cut ", cutoff, " is longer than half a periodic box edge");
  }
}

void check_setting(Solver const& solver, State const& state, ChargeTotals const& totals,
                   ErrorKind kind) {
  Box const& box = *state.box;
  check_neutrality(solver, totals, kind);
  double const cutoff =
      solver.p3m.choice ? 0 : std::max(solver.given.cutoff, solver.p3m.request.cutoff);
  check_cutoff(cutoff, box, kind);
  if (!solver.is_p3m()) return;
  if (box.periodic != Vec3<bool>{true, true, true}) {
    fail(kind, "P3M requires periodicity (True, True, True), also with ELC");
  }
  if (state.dynamics->shear) fail(kind, "P3M cannot run with Lees-Edwards boundaries");
  if (solver.p3m.epsilon > 0 && !is_cube(box.edges)) {
    fail(kind, "P3M with a non-metallic epsilon requires a cubic box");
  }
  if (auto const& slab = solver.p3m.slab; slab && slab->gap >= box.edges.z) {
    fail(kind, "ELC's gap_size ", slab->gap, " leaves no room in a box of height ", box.edges.z);
  }
}

void check_choice(Solver const& solver, Box const& box, ErrorKind kind) {
  Ewald const ewald(solver, box);
  Vec3i const& size = ewald.mesh.size;
  if (ewald.mesh.order >= std::min({size.x, size.y, size.z})) {
    fail(kind, "with cao ", ewald.mesh.order, " a charge would reach across half the box");
  }
  if (ewald.epsilon > 0 && (size.x != size.y || size.y != size.z)) {
    fail(kind, "P3M with a non-metallic epsilon requires a cubic mesh");
  }
  if (!solver.p3m.slab) return;
  if (solver.p3m.slab->has_contrast() && !ewald.has_images()) {
    fail(kind, "P3M's r_cut ", solver.pair(box).cutoff, " leaves no room for images in ELC's gap");
  }
  double const modes =
      (ewald.slab.far_cut * box.edges.x + 1) * (ewald.slab.far_cut * box.edges.y + 1);
  if (modes > limits::slab_modes) {
    fail(kind, "ELC cannot reach its maxPWerror or far_cut with ", limits::slab_modes,
         " modes; widen the gap, ask for less, or with a contrast shorten r_cut");
  }
}

bool fits_in_memory(Solver const& solver, Communicator const& ranks) {
  // The mesh, its spectrum, three components of the field, and what travels.
  constexpr double bytes_per_point = 7 * sizeof(double);
  Vec3i const size = solver.p3m.choice.value_or(P3mChoice()).mesh;
  double const points = 1.0 * size.x * size.y * size.z;
  double const memory = ranks.min(static_cast<double>(sysconf(_SC_PHYS_PAGES)) *
                                  static_cast<double>(sysconf(_SC_PAGESIZE)));
  return points <= limits::mesh_points && points * bytes_per_point / ranks.size() <= memory;
}

void check_memory(Solver const& solver, Communicator const& ranks) {
  if (!fits_in_memory(solver, ranks)) {
    Vec3i const size = solver.p3m.choice.value_or(P3mChoice()).mesh;
    fail(ErrorKind::invalid_state, "a mesh of ", size.x, " x ", size.y, " x ", size.z,
         " points is too large for the memory");
  }
}

void check_gap_is_empty(Solver const& solver, State const& state, Communicator const& ranks) {
  auto const charge = state.particles.read(column::charge);
  if (!solver.p3m.slab) return;
  ChargedSlab const slab{.height = state.box->edges.z - solver.p3m.slab->gap,
                         .gap = solver.p3m.slab->gap};
  auto const position = state.particles.read(column::position);
  auto const id = state.particles.read(column::id);
  double lowest = HUGE_VAL;
  for (std::size_t i = 0; i < state.particles.size(); ++i) {
    if (charge.value_or(i, 0) != 0 && !slab.holds(state.box->fold(position(i, 2), 2).inside)) {
      lowest = std::min<double>(lowest, id(i));
    }
  }
  lowest = ranks.min(lowest);
  if (lowest == HUGE_VAL) return;
  fail(ErrorKind::simulation,
       describe({.kind = FaultKind::charge_in_gap, .particle = static_cast<ParticleId>(lowest)}));
}

}  // namespace doppio
