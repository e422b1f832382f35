#include "simulation/preparation.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <array>

namespace doppio {
namespace {

void require(bool holds, char const* rule) {
  if (!holds) fail(ErrorKind::simulation, rule);
}

bool is_positive(Vec3d const& gamma) { return std::min({gamma.x, gamma.y, gamma.z}) > 0; }

void check_thermostats(Dynamics const& dynamics, bool some_diffuse) {
  bool const has_inertial_bath = dynamics.langevin || dynamics.dpd;
  if (dynamics.descent) {
    require(!has_inertial_bath && !dynamics.brownian && !dynamics.npt,
            "steepest descent cannot run with a thermostat; turn it off first");
  } else if (dynamics.barostat) {
    require(dynamics.npt && !has_inertial_bath && !dynamics.brownian,
            "the NpT integrator needs thermostat.set_npt(), and no other thermostat");
  } else if (dynamics.is_overdamped) {
    require(dynamics.brownian && !has_inertial_bath && !dynamics.npt,
            "Brownian dynamics needs thermostat.set_brownian(), and no other thermostat");
  } else {
    require(!dynamics.npt, "the NpT thermostat needs integrator.set_isotropic_npt()");
    require(some_diffuse || !dynamics.brownian,
            "the Brownian thermostat needs integrator.set_brownian_dynamics()");
    require(!some_diffuse || dynamics.brownian,
            "a particle with Brownian propagation needs thermostat.set_brownian()");
  }
}

void check_free_axes(Particles const& particles) {
  auto const flags = particles.read(column::propagation);
  auto const free = particles.read(column::rotation);
  for (std::size_t i = 0; i < particles.size(); ++i) {
    bool const has_law =
        (flags(i) & (propagation::system_default | propagation::any_rotation)) != 0;
    if (has_law || free.vector(i) == Vec3i()) continue;
    fail(ErrorKind::simulation, "particle ", particles.read(column::id)(i),
         " may rotate, but its 'propagation' has no flag for rotation");
  }
}

/// RATTLE would move the site, and its reference would know nothing of that.
void check_sites_have_no_rigid_bonds(State const& state) {
  auto const flags = state.particles.read(column::propagation);
  state.particles.for_each_bond([&](Index i, Bond const& bond) {
    if ((flags(i) & propagation::site) != 0 && state.bond_table->is<RigidBond>(bond)) {
      fail(ErrorKind::simulation, "the virtual site ", state.particles.read(column::id)(i),
           " cannot have a rigid bond");
    }
  });
}

}  // namespace

int propagation_in_use(Particles const& particles, Communicator const& ranks) {
  if (!particles.has(column::propagation.id)) return propagation::system_default;
  auto const flags = particles.read(column::propagation);
  int own = 0;
  for (std::size_t i = 0; i < particles.size(); ++i)
    own |= flags(i) == 0 ? propagation::at_rest : flags(i);
  Bytes packed;
  append(packed, own);
  int all = propagation::system_default;
  for (Bytes const& part : ranks.all_gather(packed)) all |= ByteReader(part).read<int>();
  return all;
}

void check_callbacks(State const& state) {
  for (Callback const& callback : *state.callbacks) {
    if (callback.key != 0) continue;
    fail(ErrorKind::simulation, "the callback '", callback.name,
         "' has no function, since none is saved; give it to callbacks.add() again, or remove it");
  }
}

void check_ready_to_run(State const& state, int propagation, Communicator const& ranks) {
  check_callbacks(state);
  Dynamics const& dynamics = *state.dynamics;
  auto const has = [&](auto column) { return state.particles.has(column.id); };
  auto const uses = [&](int flags) { return (propagation & flags) != 0; };
  require(dynamics.time_step > 0, "'time_step' is not set");
  check_thermostats(dynamics, uses(propagation::brownian | propagation::rotational_brownian));
  require(dynamics.bond_seed || dynamics.descent || !state.bond_table->has<ThermalizedBond>(),
          "a ThermalizedBond needs thermostat.set_thermalized_bond()");
  if (dynamics.brownian) {
    require(has(column::gamma) || is_positive(dynamics.brownian->gamma),
            "Brownian dynamics needs a 'gamma' above zero");
    require(!has(column::rotation) || has(column::gamma_rotation) ||
                is_positive(dynamics.brownian->gamma_rotation),
            "Brownian dynamics needs a 'gamma_rotation' above zero");
  }
  if (dynamics.barostat) {
    require(!dynamics.shear, "the NpT integrator cannot run with Lees-Edwards boundaries");
    require(state.constraints->empty(),
            "the NpT integrator cannot change a box that has constraints or wall potentials");
    require(state.callbacks->empty(),
            "the NpT integrator cannot run with callbacks, whose forces the pressure lacks");
    for (int axis = 0; axis < 3; ++axis) {
      require(!dynamics.faces.has_wall(axis) ||
                  !(dynamics.barostat->coupled[axis] || dynamics.barostat->cubic_box),
              "the NpT integrator cannot move a face that is a wall");
    }
    require(!state.solver->p3m.slab,
            "the NpT integrator cannot run with ELC, which has no pressure");
    require(!state.solver->is_p3m() || state.solver->p3m.epsilon <= 0 ||
                dynamics.barostat->cubic_box ||
                dynamics.barostat->coupled == Vec3<bool>{true, true, true},
            "P3M with a non-metallic epsilon requires a cubic box, which this piston would deform");
    require(!state.bond_table->has<RigidBond>(),
            "the NpT integrator cannot run with a RigidBond, whose force the pressure lacks");
  } else {
    require(dynamics.descent || !uses(propagation::npt),
            "a particle with NpT propagation needs integrator.set_isotropic_npt()");
  }
  if (uses(propagation::site) && has(column::bond_row) && state.bond_table->has<RigidBond>()) {
    ranks.fail_together([&] { check_sites_have_no_rigid_bonds(state); });
  }
  if (has(column::propagation) && has(column::rotation)) {
    ranks.fail_together([&] { check_free_axes(state.particles); });
  }
}

char const* caveat_of_run(State const& state) {
  Dynamics const& dynamics = *state.dynamics;
  auto const is_bare_wall = [](Face const& face) { return face.is_wall() && face.type < 0; };
  if (dynamics.descent || dynamics.is_overdamped || !state.bond_table->has<RigidBond>() ||
      std::ranges::none_of(dynamics.faces.all, is_bare_wall))
    return nullptr;
  return "a particle with a RigidBond loses energy when it hits a face of the box; keep it away "
         "with a potential, through the wall's particle_type";
}

void create_written_columns(State& state, int propagation) {
  Particles& particles = state.particles;
  auto const create_if = [&](bool wanted, auto column) {
    if (wanted && !particles.has(column.id)) particles.write(column);
  };
  bool const turns = particles.has(column::rotation.id);
  bool const has_sites = (propagation & propagation::site) != 0;
  create_if(turns || has_sites, column::orientation);
  create_if(turns, column::spin);
  create_if(turns || has_sites || particles.has(column::external_torque.id) ||
                state.pair_table->has<GayBerne>(),
            column::torque);
  create_if(state.dynamics->shear.has_value(), column::shear_offset);
  create_if(state.dynamics->shear.has_value(), column::shear_flag);
  std::size_t const species = state.transport->species.size();
  for (std::size_t slot = 0; slot < species; ++slot) create_if(true, column::species(slot));
  create_if(species > 0 && state.dynamics->faces.resets(), column::crossings);
}

}  // namespace doppio
