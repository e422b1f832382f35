"""Noise depends on the seed, the step and the id, and so not on the engine or the ranks."""

import numpy as np
import pytest

from support.brute_force import Sums, assert_within
from support.philox import TORQUE_STREAM, philox4x32, uniform_noise
from support.systems import ideal_gas, melt

KT, GAMMA = 1.3, np.array([0.5, 2.0, 3.5])


def langevin_force(model, seed, step):
    amplitude = np.sqrt(24 * KT * GAMMA / model.time_step)
    return amplitude * uniform_noise(seed, step, model.ids) - GAMMA * model.v


def assert_follows_the_scheme(system, model, engine, seed, steps):
    """Velocity Verlet in which friction acts on the half-step velocity."""
    system.integrator.run(len(steps))
    half_kick = model.time_step / (2 * model.mass[:, None])
    forces = Sums(model).forces + langevin_force(model, seed, steps.start - 1)
    for step in steps:
        model.v += half_kick * forces
        model.pos += model.time_step * model.v
        forces = Sums(model).forces + langevin_force(model, seed, step)
        model.v += half_kick * forces
    assert_within(model.read(system, "v"), model.v, 20 * engine.precision, "velocities")
    assert_within(model.read(system, "pos"), model.pos, engine.precision, "positions")


def test_the_numpy_philox_gives_the_published_answer():
    words = philox4x32([0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344], [0xA4093822, 0x299F31D0])
    assert words == (0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1)


@pytest.mark.parametrize("seed", [0, 41, 2**40 + 5])
def test_the_force_on_each_id(engine, seed):
    ids = [2**31 - 2, *np.random.default_rng(1).choice(10**6, 76, replace=False)]
    model = ideal_gas(len(ids), kT=1.0, mass=np.linspace(1, 5, len(ids)), ids=ids)
    system = model.build(engine)
    system.thermostat.set_langevin(kT=KT, gamma=GAMMA, seed=seed)
    expected = langevin_force(model, seed, step=0)
    for _ in range(2):
        system.integrator.run(0, recalc_forces=True)
        assert_within(model.read(system, "f"), expected, engine.precision * abs(expected).max())


def test_the_torque_on_each_id(engine):
    model = ideal_gas(1000, ids=np.random.default_rng(1).choice(10**6, 1000, replace=False))
    system = model.build(engine)
    system.part.all().rotation = [True] * 3
    system.thermostat.set_langevin(kT=KT, gamma=1.0, gamma_rotation=GAMMA, seed=5)
    system.integrator.run(0)
    noise = model.read(system, "torque_lab") / np.sqrt(24 * KT * GAMMA / model.time_step)
    assert_within(noise, uniform_noise(5, 0, model.ids, TORQUE_STREAM), engine.precision)


def test_a_thermostatted_melt_follows_the_scheme(engine):
    model = melt(shape=(5, 4, 4))
    system = model.build(engine)
    system.thermostat.set_langevin(kT=KT, gamma=GAMMA, seed=3)
    assert_follows_the_scheme(system, model, engine, seed=3, steps=range(1, 31))


def test_noise_does_not_replay_when_time_and_thermostat_are_set_again(engine):
    model = ideal_gas(40)
    system = model.build(engine)
    for steps, seed in (range(1, 6), 3), (range(6, 11), 3), (range(11, 16), 4):
        system.thermostat.turn_off()
        system.time = 0
        system.thermostat.set_langevin(kT=KT, gamma=GAMMA, seed=seed)
        assert_follows_the_scheme(system, model, engine, seed, steps)
