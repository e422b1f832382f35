"""No pair within the cutoff is ever missed, however the particles move and whatever the skin."""

import numpy as np
import pytest

from doppiomd.electrostatics import DH
from support.brute_force import assert_forces, assert_within, velocity_verlet
from support.engines import SCALAR
from support.model import Model, lennard_jones
from support.systems import lattice, liquid, melt

SKINS = [None, 0.0, 0.05, 0.4, 2.0]

# The force at this cutoff is large, so that one missing pair shows in any precision.
ABRUPT = lennard_jones(cutoff=1.5)


def assert_exact_during(steps, system, model, engine, stride=1):
    for _ in range(steps // stride):
        system.integrator.run(stride)
        model.follow(system)
        assert_forces(system, model, engine)


@pytest.mark.parametrize("skin", SKINS)
@pytest.mark.parametrize("periodic", [(True, True, True), (False, True, False)])
def test_every_step_of_a_hot_fluid(engine, skin, periodic):
    model = liquid(kT=20, potentials=ABRUPT, periodic=periodic, time_step=0.002, skin=skin)
    assert_exact_during(40, model.build(engine), model, engine)


@pytest.mark.parametrize("skin", SKINS)
def test_one_long_run_follows_the_reference_trajectory(engine, skin):
    model = melt(shape=(5, 4, 4), kT=5, time_step=0.003, skin=skin)
    system = model.build(engine)
    system.integrator.run(60)
    expected = velocity_verlet(model, 60)
    assert_within(model.read(system, "pos"), expected.pos, 10 * engine.precision)
    assert_within(model.read(system, "v"), expected.v, 100 * engine.precision)


@pytest.mark.parametrize("skin", SKINS)
def test_pairs_that_meet_head_on(engine, skin):
    """Each partner uses up half of the skin: the worst case of the rebuild criterion."""
    gaps = np.linspace(1.51, 3.6, 36)
    lanes = np.indices((6, 6)).reshape(2, -1).T * 4.0
    pos = [
        [side * gap / 2, *lane] for gap, lane in zip(gaps, lanes, strict=True) for side in (-1, 1)
    ]
    v = [[2.0, 0, 0], [-2.0, 0, 0]] * len(gaps)
    model = Model([12, 24, 24], pos, v=v, pairs={(0, 0): ABRUPT}, time_step=0.01, skin=skin)
    assert_exact_during(60, model.build(engine), model, engine)


def test_a_fluid_that_crosses_several_boxes_in_a_step(engine):
    model = liquid(potentials=ABRUPT)
    model.v += [3100.0, -900.0, 333.0]
    start, system = model.pos, model.build(engine)
    drift = np.average(model.v, axis=0, weights=model.mass) * 10 * model.time_step
    assert_exact_during(10, system, model, engine)
    assert_within(np.average(model.pos - start, axis=0, weights=model.mass), drift, 1e-6)


def test_a_gas_that_collapses_into_a_drop(engine):
    """The lists start empty, and must grow in the middle of a run."""
    pos = lattice((7, 7, 6), np.random.default_rng(1), spacing=5.0)
    feeble = lennard_jones(epsilon=0.01, cutoff=4.0)
    model = Model(40, pos, v=pos.mean(axis=0) - pos, pairs={(0, 0): feeble}, time_step=0.01)
    system = model.build(engine)
    assert_exact_during(78, system, model, engine, stride=39)
    assert system.time == pytest.approx(0.78)
    assert np.ptp(model.pos, axis=0).max() < 8


@pytest.mark.parametrize("layers", [912, 2000])
def test_neighbours_that_are_far_apart_in_memory(engine, layers):
    """Across the ends of a rod their indices differ by about 2^15, or by more than 2^16."""
    model = liquid(shape=(6, 6, layers), potentials=ABRUPT)
    forces = []
    for system in model.build(engine), model.build(SCALAR):
        system.part.all().q = np.resize([1.0, -1.0], len(model))
        system.electrostatics.solver = DH(prefactor=1.0, kappa=0.5, r_cut=2.0)
        system.non_bonded_inter[0, 0].dpd.set_params(weight_function=0, gamma=2.0, r_cut=1.5)
        system.thermostat.set_dpd(kT=0.0, seed=1)
        system.integrator.run(0)
        forces.append(model.read(system, "f"))
    assert_within(*forces, engine.precision * np.abs(forces[1]).max())
