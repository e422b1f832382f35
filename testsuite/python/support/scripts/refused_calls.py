"""Calls that raise. The record stays as it is, so the System has to."""

import numpy as np
import pytest

import doppiomd
from doppiomd import boundaries, electrostatics, fluxes, interactions
from support.model import lennard_jones, set_potentials
from support.scripts.particle_calls import assign
from support.scripts.run_calls import run_beside_a_copy
from support.scripts.setting_calls import pick

ABSENT = 10**6


def lease_a_bad_mass(system):
    with system.part.lease("v", "mass") as (v, mass):
        assign(v, 1.0)
        assign(mass, np.arange(len(system.part), dtype=float))


def last_row_is(value, system):
    return np.append(np.ones(3 * len(system.part) - 1), value).reshape(-1, 3)


# Each is given a System with particles.
MISTAKES = [
    lambda s: s.part.add(pos=[[1, 1, 1], [2, 2, 2]], mass=[1, 0]),
    lambda s: s.part.add(pos=[[1, 1, 1], [2, 2, 2]], id=[ABSENT, s.part.highest_particle_id]),
    lambda s: s.part.add(pos=[1, 1, 1], q=1, exclusions=[s.part.highest_particle_id, ABSENT]),
    lambda s: s.part.all().update({"q": 2.0, "pos": last_row_is(np.nan, s)}),
    lambda s: s.part.all().update({"v": [1, 1, 1], "pos": last_row_is(1e300, s)}),
    lambda s: s.part.add(pos=[1, 1, 1], parameters={"undeclared": 1.0}),
    lambda s: s.part.add(pos=[1, 1, 1], species={"undeclared": 1.0}),
    lambda s: s.part.all().update({"bonds": [], "exclusions": [ABSENT]}),
    lambda s: s.part.all().add_bond((0, s.part.highest_particle_id)),
    lease_a_bad_mass,
    lambda s: set_potentials(s, (0, 0), lennard_jones(epsilon=2.0, sigma=-1.0)),
    lambda s: s.non_bonded_inter[0, 1].expression.set_params(energy="r +", cutoff=2.0),
    lambda s: s.bonded_inter.__setitem__(0, interactions.FeneBond(k=1, d_r_max=1)),
    lambda s: setattr(s, "box_l", [9, 9, 1e-12]),
    lambda s: s.change_volume_and_rescale_particles(-1),
    lambda s: setattr(s, "time_step", 0),
    lambda s: setattr(s.cell_system, "node_grid", [7, 1, 1]),
    lambda s: setattr(s, "acceleration", "warp"),
    lambda s: s.boundaries.__setitem__("w", boundaries.NoSlip()),
    lambda s: s.fluxes.add(fluxes.Fick(species="undeclared", types=(0, 0), k=1.0, cutoff=1.0)),
    lambda s: s.thermostat.set_langevin(kT=2.0, gamma=[1, -1, 1], seed=1),
    lambda s: s.lees_edwards.set_boundary_conditions("x", "x", doppiomd.lees_edwards.Off()),
    lambda s: s.integrator.run(-1),
    lambda s: setattr(
        s.electrostatics,
        "solver",
        electrostatics.P3M(prefactor=1, accuracy=1e-20, check_neutrality=False, verbose=False),
    ),
]


def make_a_mistake(system, rng):
    if len(system.part):
        with pytest.raises((ValueError, RuntimeError)):
            pick(MISTAKES, rng)(system)


def pass_invalid_arguments(script, rng):
    for _ in range(3):
        make_a_mistake(script.system, rng)


def be_refused_without_changing_a_bit(script, rng):
    run_beside_a_copy(script, rng, lambda system: make_a_mistake(system, rng))


def break_a_bond_and_mend_it(script, rng):
    system, record = script.system, script.record
    if len(record) < 2:
        return
    holder, partner = script.particles(rng.permutation(len(record))[:2])
    system.bonded_inter[99] = interactions.FeneBond(k=1.0, d_r_max=0.01)
    holder.add_bond((99, partner))
    with pytest.raises(doppiomd.SimulationError, match="broken"):
        pick([system.analysis.energy, system.analysis.pressure, system.integrator.run], rng)()
    holder.delete_bond((99, partner))
    system.bonded_inter.remove(99)


CALLS = [pass_invalid_arguments, be_refused_without_changing_a_bit, break_a_bond_and_mend_it]
