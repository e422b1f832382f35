"""The thermostat samples the canonical ensemble. Bounds are about four standard errors."""

import numpy as np
import pytest
from scipy import stats

from support.model import Model, harmonic
from support.systems import ideal_gas

KT = 1.7
MASSES = np.tile([1.0, 5.0], 1000)


def thermostatted(model, engine, gamma):
    system = model.build(engine)
    system.thermostat.set_langevin(kT=KT, gamma=gamma, seed=11)
    return system


def test_a_cold_gas_takes_on_maxwell_velocities(engine):
    system = thermostatted(ideal_gas(len(MASSES), mass=MASSES), engine, gamma=5.0)
    system.integrator.run(200)
    samples = []
    for _ in range(3):
        system.integrator.run(200)  # twice the relaxation time of the heavy particles
        samples.append(system.part.all().v * np.sqrt(MASSES / KT)[:, None])
    for species in np.array(samples)[:, 0::2], np.array(samples)[:, 1::2]:
        assert species.var() == pytest.approx(1, abs=4 * np.sqrt(2 / species.size))
        assert stats.kstest(species.ravel(), "norm").pvalue > 1e-3


def test_diffusion_is_kT_over_gamma_for_any_mass(engine):
    gamma, duration = 5.0, 5.0
    model = ideal_gas(len(MASSES), kT=KT, mass=MASSES)
    system = thermostatted(model, engine, gamma)
    system.integrator.run(round(duration / model.time_step))
    squares = (model.read(system, "pos") - model.pos) ** 2
    for mass in 1.0, 5.0:
        relaxation = mass / gamma
        expected = 2 * KT / gamma * (duration + relaxation * np.expm1(-duration / relaxation))
        species = squares[model.mass == mass]
        assert species.mean() == pytest.approx(expected, rel=4 * np.sqrt(2 / species.size))


def test_forces_on_different_particles_axes_and_steps_are_uncorrelated(engine):
    system = thermostatted(ideal_gas(1000, mass=1e12), engine, gamma=1.0)  # too heavy to move
    history = []
    for _ in range(20):
        system.integrator.run(1)
        history.append(system.part.all().f)
    noise = np.array(history) / np.sqrt(2 * KT / system.time_step)
    bound = 4 / np.sqrt(noise.size)
    assert noise.mean() == pytest.approx(0, abs=bound)
    assert noise.var() == pytest.approx(1, abs=bound)
    for axis in range(3):
        assert np.mean(noise * np.roll(noise, 1, axis)) == pytest.approx(0, abs=bound)


def test_springs_hold_their_share_of_the_energy(engine):
    count = 1000
    pos = np.repeat(np.random.default_rng(1).uniform(0, 20, (count, 3)), 2, axis=0)
    bonds = [(2 * i, 0, 2 * i + 1) for i in range(count)]
    model = Model(20, pos, bond_types=[harmonic(10.0, 0.0)], bonds=bonds, time_step=0.01)
    system = thermostatted(model, engine, gamma=4.0)
    system.integrator.run(200)
    energies = []
    for _ in range(5):
        system.integrator.run(60)
        energies.append(system.analysis.energy()["bonded"] / count)
    assert np.mean(energies) == pytest.approx(1.5 * KT, rel=4 * np.sqrt(2 / (15 * count)))


def test_rewriting_a_position_every_step_does_not_cool(engine):
    """Every step then starts from forces evaluated again, which must repeat the last noise."""
    count = 4000
    system = thermostatted(ideal_gas(count, kT=KT), engine, gamma=1.0)
    particle, temperatures = system.part.by_id(0), []
    for step in range(600):
        particle.pos = [1.0, 2.0, 3.0]
        system.integrator.run(1)
        if step >= 100 and step % 10 == 0:
            temperatures.append(system.analysis.energy()["kinetic"] / (1.5 * count))
    assert np.mean(temperatures) == pytest.approx(KT, rel=0.02)
