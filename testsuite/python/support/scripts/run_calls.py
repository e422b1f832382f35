"""Calls that move the particles: runs, which a fresh System repeats, restarts and Monte Carlo."""

import pickle

import numpy as np

import doppiomd
from doppiomd.reaction_methods import WidomInsertion
from support.brute_force import assert_within
from support.electrolyte import Bookkeeper, add_exchange
from support.scripts.record import TYPES, read_column
from support.scripts.script import NEAREST
from support.scripts.setting_calls import LONGEST_EDGE, SHORTEST_EDGE, pick
from support.scripts.sums import ScriptSums

CHARGES = {0: 0.0, 1: -1.0, 2: 1.0}
CALLS = []


def call(function):
    CALLS.append(function)
    return function


def moving_columns(record):
    return [name for name in ("pos", "v", "dye") if name in record.columns]


def follow(script, counter, steps):
    record, particles = script.record, script.particles()
    for name in moving_columns(record):
        setattr(record, name, read_column(particles, name))
    record.box, record.time = np.array(script.system.box_l), script.system.time
    if counter:
        record.counters[counter] = record.counters.get(counter, 0) + steps
    script.last_step = None


def follow_verlet(script, steps):
    record = script.record
    follow(script, record.langevin and "langevin_counter", steps)
    script.last_step = record.read(script.system, "f"), record.v.copy()
    script.precision = script.engine.precision


def run_beside_a_fresh_system(script, run):
    """Stale masses, time steps or walls show in no force, but in the path."""
    if script.record.has_mesh and script.system.electrostatics.solver.retune:
        script.system.analysis.energy()  # so that the fresh one gets what it is tuned to
    fresh = script.fresh()
    run(script.system)
    run(fresh)
    for name in moving_columns(script.record):
        found, expected = (read_column(s.part.all(), name) for s in (script.system, fresh))
        # An error grows about a hundredfold in a run of this length.
        tolerance = 100 * script.precision * abs(expected).max(initial=1)
        assert_within(found, expected, tolerance, f"{name} after a run")
    assert_within(script.system.box_l, fresh.box_l, 100 * script.precision, "box after a run")
    assert script.system.time == fresh.time


@call
def run(script, rng):
    steps = pick([1, 2, 9, 30], rng)
    # A fresh System has no last step, whose friction and images the first kick could use.
    anew = bool(script.last_step and (script.record.langevin or script.record.shear))
    run_beside_a_fresh_system(script, lambda s: s.integrator.run(steps, recalc_forces=anew))
    follow_verlet(script, steps)


@call
def run_with_capped_forces(script, rng):
    def episode(system):
        system.force_cap = 5.0
        system.integrator.run(3)
        system.force_cap = 0

    run_beside_a_fresh_system(script, episode)
    follow(script, script.record.langevin and "langevin_counter", 3)


def run_another_scheme(script, counter, set_up):
    steps, langevin = 8, script.record.langevin

    def episode(system):
        system.thermostat.turn_off()
        set_up(system)
        system.integrator.run(steps)
        system.thermostat.turn_off()
        system.integrator.set_vv()
        if langevin:
            system.thermostat.set_langevin(**langevin)

    run_beside_a_fresh_system(script, episode)
    follow(script, counter, steps)


@call
def descend(script, rng):
    run_another_scheme(script, None, lambda s: s.integrator.set_steepest_descent(0, 1e-4, 0.02))


@call
def run_brownian_dynamics(script, rng):
    def set_up(system):
        system.thermostat.set_brownian(kT=2.0, gamma=30.0, seed=1)
        system.integrator.set_brownian_dynamics()

    run_another_scheme(script, "brownian_counter", set_up)


@call
def run_dpd(script, rng):
    types, friction = rng.choice(TYPES, 2), {"weight_function": 1, "gamma": 4.0, "r_cut": 2.0}

    def set_up(system):
        system.non_bonded_inter[*types].dpd.set_params(**friction)
        system.thermostat.set_dpd(kT=1.0, seed=1)

    run_another_scheme(script, "dpd_counter", set_up)
    script.system.non_bonded_inter[*types].dpd.deactivate()


@call
def run_under_a_piston(script, rng):
    def set_up(system):
        system.thermostat.set_npt(kT=1.0, gamma0=1.0, gammav=1e-4, seed=1)
        system.integrator.set_isotropic_npt(ext_pressure=1.0, piston=1e-3)

    record = script.record
    has_room = record.box.min() > SHORTEST_EDGE and record.box.max() < LONGEST_EDGE
    retunes = record.has_mesh and script.system.electrostatics.solver.retune
    if all(record.periodic) and has_room and not record.shear and not retunes:
        run_another_scheme(script, "npt_counter", set_up)


@call
def save_and_load(script, rng):
    if rng.integers(2):
        script.system.save(script.folder / "state.h5")
        script.system = doppiomd.load(script.folder / "state.h5")
    else:
        script.system = pickle.loads(pickle.dumps(script.system))
    script.monte_carlo = None


def run_beside_a_copy(script, rng, harmless):
    """Goes on with the copy."""
    original, steps = script.system, pick([1, 20], rng)
    save_and_load(script, rng)
    harmless(original)
    for system in original, script.system:
        system.integrator.run(steps)
    for name in moving_columns(script.record):
        found, expected = (read_column(s.part.all(), name) for s in (script.system, original))
        assert_within(found, expected, 0, f"{name} of a copy")
    follow_verlet(script, steps)


@call
def restart_bit_for_bit(script, rng):
    run_beside_a_copy(script, rng, lambda _: None)


@call
def read_without_changing_a_bit(script, rng):
    def lease(system):
        with system.part.lease("pos", "v", "type"):
            pass

    def read(system):
        pick([lease, lambda s: s.analysis.pressure(), lambda s: s.cell_system.get_pairs(2.0)], rng)(
            system
        )

    run_beside_a_copy(script, rng, read)


def monte_carlo(script):
    if script.monte_carlo is None:
        method = Bookkeeper(kT=1.0, exclusion_range=NEAREST, seed=1, system=script.system)
        method.add_reaction(
            gamma=1.0,
            reactant_types=[0],
            reactant_coefficients=[1],
            product_types=[1, 2],
            product_coefficients=[1, 1],
            default_charges=CHARGES,
        )
        script.monte_carlo = add_exchange(method, [0], CHARGES, gamma=1.0)
    return script.monte_carlo


def potential_energy(record, script):
    sums = ScriptSums(record, script.precision)
    tolerance = sums.energy_tolerance + sums.mesh_error.sum()
    return sums.energy["total"] - sums.energy["kinetic"], tolerance


@call
def react(script, rng):
    record, method = script.record, monte_carlo(script)
    earlier, method.total = record.folded(), 0.0
    method.reaction(pick([1, 12], rng))
    everyone = script.system.part.all()
    now = {name: read_column(everyone, name) for name in ("ids", "pos", "v", "types", "q")}
    # An id that has passed to a new particle is at another place.
    stays = (record.ids[:, None] == now["ids"]) & (
        abs(record.pos[:, None] - now["pos"]).max(axis=2) < 1e-9
    )
    record.remove(record.ids[~stays.any(axis=1)].tolist())
    record.append(**{name: values[~stays.any(axis=0)] for name, values in now.items()})
    record.types, record.q = (read_column(script.particles(), name) for name in ("types", "q"))
    script.follow_solver()
    (before, one_error), (after, other_error) = (
        potential_energy(r, script) for r in (earlier, record)
    )
    assert_within(method.total, after - before, one_error + other_error + 1e-12, "change of energy")


@call
def displace(script, rng):
    record, kind = script.record, pick(TYPES, rng)
    if kind in record.types and monte_carlo(script).displacement_mc_move_for_particles_of_type(
        kind
    ):
        rows = record.types == kind
        for name in "pos", "v":
            getattr(record, name)[rows] = read_column(script.particles(rows), name)


@call
def try_insertions(script, rng):
    widom = add_exchange(WidomInsertion(kT=1.0, seed=1, system=script.system), [1, 2], CHARGES)
    widom.calculate_particle_insertion_potential_energy(reaction_id=0)
