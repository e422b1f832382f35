"""What a trial finds from its neighbourhood is the change of the whole energy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import doppiomd
from doppiomd import constraints, electrostatics, interactions, lees_edwards, shapes
from doppiomd.reaction_methods import WidomInsertion
from support.electrolyte import (
    ANION,
    CATION,
    WALL,
    Bookkeeper,
    add_acid,
    add_exchange,
    electrolyte,
    potential_energy,
    snapshot,
    titration,
)
from support.engines import SCALAR
from support.scenarios import fixed_p3m


def bookkeeper(system, seed=2):
    method = Bookkeeper(kT=1.0, exclusion_range=0.0, seed=seed, system=system)
    return add_exchange(add_acid(method, 1.0), [CATION, ANION], gamma=1.0)


def p3m():
    return electrostatics.P3M(
        prefactor=2.0, accuracy=1e-3, mesh=[20, 24, 30], cao=6, r_cut=3.0, verbose=False
    )


def with_solver(solver):
    return lambda system: setattr(system.electrostatics, "solver", solver())


def with_bonds(system):
    bonds = (
        interactions.HarmonicBond(k=2.0, r_0=1.0),
        interactions.AngleHarmonic(bend=1.0, phi0=2.0),
        interactions.BondedCoulomb(prefactor=1.5),
    )
    for bond in bonds:
        system.bonded_inter.add(bond)
    # The salt has bonds too, which go when it does.
    for first in (*range(0, 20, 4), 32, 60):
        middle = system.part.by_id(first + 1)
        middle.add_bond((bonds[0], first))
        middle.add_bond((bonds[1], first, first + 2))
        middle.add_bond((bonds[2], first + 2))
        middle.add_exclusion(first)


def with_walls(system):
    for normal, distance in ((1, 0.0), (-1, -8.0)):
        system.constraints.add(
            shape=shapes.Wall(normal=[0, 0, normal], dist=distance), particle_type=WALL
        )
    system.constraints.add(constraints.LinearElectricPotential(E=[0, 0, 0.3]))


def with_slab(**images):
    def set_up(system):
        with_walls(system)
        system.electrostatics.solver = electrostatics.ELC(
            actor=p3m(), gap_size=4.0, maxPWerror=1e-5, **images
        )

    return set_up


def with_shear(system):
    protocol = lees_edwards.LinearShear(initial_pos_offset=3.3, shear_velocity=0.0)
    system.lees_edwards.set_boundary_conditions("x", "y", protocol)


MODELS = {
    "wca": lambda _: None,
    "bonds": with_bonds,
    "walls": with_walls,
    "shear": with_shear,
    "debye-hueckel": with_solver(lambda: electrostatics.DH(prefactor=2.0, kappa=0.5, r_cut=3.0)),
    "p3m": with_solver(p3m),
    "elc": with_slab(),
    "elc-dielectric": with_slab(delta_mid_top=0.6, delta_mid_bot=-0.4),
    "elc-electrodes": with_slab(delta_mid_top=-1, delta_mid_bot=-1, const_pot=True, pot_diff=1.0),
}


@pytest.mark.parametrize("model", MODELS)
def test_the_changes_add_up_to_that_of_the_whole_energy(engine, model):
    system = electrolyte(engine)
    MODELS[model](system)
    method = bookkeeper(system)
    for trials in (1, 1, 1, 60):
        before, method.total = potential_energy(system), 0.0
        method.reaction(trials)
        # The energies of the charges with themselves, which cancel, reach some hundreds.
        change = potential_energy(system) - before
        assert method.total == pytest.approx(change, abs=300 * engine.precision)
        system.integrator.run(2)
    assert method.accepted > 15


@pytest.mark.parametrize("has_slab", [False, True])
def test_the_first_charges_interact_though_p3m_still_waits_to_be_tuned(has_slab):
    def insertion_energies(solver):
        system = SCALAR.system([9, 10, 12], time_step=0.01)
        if has_slab:
            solver = electrostatics.ELC(
                actor=solver, gap_size=4.0, maxPWerror=1e-5, delta_mid_top=0.5
            )
        system.electrostatics.solver = solver
        widom = add_exchange(WidomInsertion(kT=1.0, seed=1, system=system), [CATION, ANION])
        widom.set_wall_constraints_in_z_direction(slab_start_z=1, slab_end_z=7)
        return [widom.calculate_particle_insertion_potential_energy(0) for _ in range(5)]

    keys = {"prefactor": 2.0, "accuracy": 1e-4, "verbose": False}
    fixed = electrostatics.P3M(**keys, mesh=[36, 40, 48], cao=7, r_cut=3.0, alpha=1.1, tune=False)
    waiting = electrostatics.P3M(**keys, retune=True)
    # An error of the force acts over a few units of length, on each of two charges.
    assert insertion_energies(waiting) == pytest.approx(insertion_energies(fixed), abs=1e-3)


@settings(max_examples=10)
@given(seed=st.integers(0, 2**31))
def test_the_forces_after_trials_are_those_of_a_new_system(seed):
    system = electrolyte(SCALAR)
    system.integrator.run(1)
    bookkeeper(system, seed).reaction(20)
    fresh = electrolyte(SCALAR)
    fresh.part.clear()
    fresh.part.add(**dict(zip(("id", "type", "q", "pos", "v"), snapshot(system), strict=True)))
    for each in (system, fresh):
        each.integrator.run(0)
    np.testing.assert_allclose(system.part.all().f, fresh.part.all().f, atol=1e-9)


def test_rejected_trials_leave_no_trace(engine):
    systems = electrolyte(engine), electrolyte(engine)
    for system in systems:
        system.electrostatics.solver = p3m()
        system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=1)
        system.integrator.run(10)
    tried = systems[1]
    widom = add_exchange(WidomInsertion(kT=1.0, seed=1, system=tried), [CATION, ANION])
    crowded = titration(tried, exclusion_range=4.0)
    for _ in range(5):
        widom.calculate_particle_insertion_potential_energy(reaction_id=0)
    crowded.reaction(20)
    assert not crowded.displacement_mc_move_for_particles_of_type(CATION, 3)
    for system in systems:
        system.integrator.run(10)
    np.testing.assert_equal(*map(snapshot, systems))


def test_a_restart_goes_on_bit_for_bit(engine, tmp_path):
    def alternate(system, method):
        for _ in range(3):
            method.reaction(15)
            system.integrator.run(7)
        return snapshot(system), method.get_acceptance_rate_reaction(0)

    system = electrolyte(engine)
    system.electrostatics.solver = p3m()
    system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=1)
    method = titration(system, exclusion_range=1.0)
    alternate(system, method)
    method.reaction(15)
    system.save(tmp_path / "state.h5", extra={"method": method})
    loaded = doppiomd.load(tmp_path / "state.h5")
    expected = alternate(system, method)
    assert 0 < expected[1] < 1
    np.testing.assert_equal(alternate(loaded, loaded.extra["method"]), expected)


def test_a_titration_that_is_restarted_halfway_equals_an_unbroken_one(engine, tmp_path):
    def start():
        system = electrolyte(engine)
        system.electrostatics.solver = fixed_p3m()
        system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=1)
        system.extra["method"] = titration(system, exclusion_range=1.0)
        return system

    def go_on(system, last_step):
        while system.step < last_step:
            system.extra["method"].reaction(10)
            system.integrator.run(25)
        return system

    go_on(start(), 100).save(tmp_path / "state.h5")
    restarted, unbroken = go_on(doppiomd.load(tmp_path / "state.h5"), 200), go_on(start(), 200)
    assert unbroken.extra["method"].get_acceptance_rate_reaction(0) > 0
    np.testing.assert_equal(snapshot(restarted), snapshot(unbroken))
