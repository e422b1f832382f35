"""Each thermostat and the barostat sample the right distribution.

Bounds are about four standard errors.
"""

import numpy as np
import pytest
from scipy import stats

from doppiomd import interactions
from support.model import Model, harmonic
from support.scenarios import fixed_p3m
from support.systems import ideal_gas, melt

KT = 1.3
MASSES = np.tile([1.0, 5.0], 500)


def assert_standard_normal(samples):
    samples = np.ravel(samples)
    assert np.mean(samples**2) == pytest.approx(1, abs=4 * np.sqrt(2 / samples.size))
    assert stats.kstest(samples, "norm").pvalue > 1e-3


def sampled(system, read, count, interval):
    samples = []
    for _ in range(count):
        system.integrator.run(interval)
        samples.append(read())
    return np.array(samples)


def scaled_velocities(system):
    particles = system.part.all()
    return particles.v * np.sqrt(particles.mass / KT)[:, None]


def test_langevin_with_own_anisotropic_friction_heats_translation_and_rotation(engine):
    system = ideal_gas(len(MASSES), mass=MASSES).build(engine)
    particles, inertia = system.part.all(), np.array([0.5, 1.0, 2.0])
    particles.update({"rotation": [True] * 3, "rinertia": inertia})
    system.part.by_ids(range(500)).update({"gamma": [4.0, 8.0, 16.0], "gamma_rot": [6.0, 2.0, 3.0]})
    system.thermostat.set_langevin(kT=KT, gamma=6.0, gamma_rotation=[2.0, 4.0, 8.0], seed=3)
    system.integrator.run(200)
    samples = sampled(
        system,
        lambda: [scaled_velocities(system), particles.omega_body * np.sqrt(inertia / KT)],
        3,
        150,
    )
    assert_standard_normal(samples[:, 0])
    for axis in range(3):
        assert_standard_normal(samples[:, 1, :, axis])


def test_the_noise_of_force_and_torque_is_uncorrelated(engine):
    system = ideal_gas(1000, mass=1e12).build(engine)
    particles = system.part.all()
    particles.update({"rotation": [True] * 3, "rinertia": [1e12] * 3})
    system.thermostat.set_langevin(kT=KT, gamma=1.0, seed=3)
    noise = sampled(system, lambda: np.hstack([particles.f, particles.torque_lab]), 20, 1)
    noise = noise.reshape(-1, 6) / np.sqrt(2 * KT / system.time_step)
    bound = 4.5 / np.sqrt(len(noise))
    assert noise.T @ noise / len(noise) == pytest.approx(np.eye(6), abs=bound)
    assert noise.T @ np.roll(noise, 1, axis=0) / len(noise) == pytest.approx(
        np.zeros((6, 6)), abs=bound
    )


def overdamped(model, engine, **frictions):
    system = model.build(engine)
    system.thermostat.set_brownian(kT=KT, seed=3, **frictions)
    system.integrator.set_brownian_dynamics()
    return system


def test_brownian_particles_diffuse_along_their_own_axes(engine):
    model, gamma = ideal_gas(3000, mass=2.0), np.array([1.0, 4.0, 9.0])
    system = overdamped(model, engine, gamma=gamma)
    system.part.all().quat = [0.5, 0.5, 0.5, 0.5]  # x to y, y to z, z to x
    system.integrator.run(50)
    moves = (model.read(system, "pos") - model.pos) / np.sqrt(
        2 * KT / np.roll(gamma, 1) * system.time
    )
    for along_axis in moves.T:
        assert_standard_normal(along_axis)
    assert_standard_normal(scaled_velocities(system))


def test_brownian_directors_forget_at_twice_the_rotational_diffusion(engine):
    system = overdamped(ideal_gas(3000), engine, gamma=1.0, gamma_rotation=2.0)
    system.part.all().rotation = [True] * 3
    system.integrator.run(60)
    cosines = system.part.all().director[:, 2]
    assert cosines.mean() == pytest.approx(
        np.exp(-2 * KT / 2.0 * system.time), abs=4 * stats.sem(cosines)
    )


def test_brownian_springs_have_boltzmann_lengths(engine):
    pos = np.repeat(np.random.default_rng(1).uniform(0, 20, (1000, 3)), 2, axis=0)
    bonds = [(i, 0, i + 1) for i in range(0, 2000, 2)]
    model = Model(20, pos, bond_types=[harmonic(4.0, 0.0)], bonds=bonds, time_step=0.002)
    system = overdamped(model, engine, gamma=1.0)
    system.integrator.run(300)
    assert_standard_normal(np.diff(model.read(system, "pos"), axis=0)[::2] / np.sqrt(KT / 4.0))


@pytest.mark.parametrize("with_langevin", [False, True])
@pytest.mark.parametrize("across", [0.0, 2.0])
def test_dpd_gives_maxwell_velocities(engine, across, with_langevin):
    model = Model(
        7, np.random.default_rng(1).uniform(0, 7, (1000, 3)), mass=MASSES, time_step=0.005
    )
    friction = {
        "weight_function": 1,
        "gamma": 9.0,
        "r_cut": 1.3,
        "trans_weight_function": 1,
        "trans_gamma": across,
        "trans_r_cut": 1.1,
    }
    model.pairs = {(0, 0): {"dpd": friction}}
    system = model.build(engine)
    system.thermostat.set_dpd(kT=KT, seed=3)
    if with_langevin:
        system.thermostat.set_langevin(kT=KT, gamma=1.0, seed=3)
    system.integrator.run(400)
    assert_standard_normal(sampled(system, lambda: scaled_velocities(system), 2, 150))
    if not with_langevin:
        assert MASSES @ system.part.all().v == pytest.approx(np.zeros(3), abs=1e-10)


def test_a_thermalized_bond_has_two_temperatures(engine):
    system = ideal_gas(len(MASSES), mass=MASSES).build(engine)
    bond = interactions.ThermalizedBond(
        temp_com=2.0, gamma_com=20.0, temp_distance=0.1, gamma_distance=4.0
    )
    system.thermostat.set_thermalized_bond(seed=3)
    system.bonded_inter.add(bond)
    system.part.add_bonds(bond, np.arange(1000).reshape(-1, 2))
    v = sampled(system, lambda: system.part.all().v, 4, 120)
    centre, relative = (
        (v[:, 0::2] + 5 * v[:, 1::2]) / 6 / np.sqrt(2.0),
        (v[:, 0::2] - v[:, 1::2]) / np.sqrt(0.1),
    )
    assert_standard_normal(centre)
    assert_standard_normal(relative)
    assert np.mean(centre * relative) == pytest.approx(0, abs=4 / np.sqrt(centre.size))


@pytest.mark.one_rank
@pytest.mark.parametrize(
    ("barostat", "piston", "direction"),
    [
        ("Andersen", 1e-4, [True] * 3),
        ("Andersen", 1e-4, [False, True, False]),
        ("MTK", 900.0, [True] * 3),
    ],
)
def test_an_ideal_gas_has_a_gamma_distribution_of_volumes(engine, barostat, piston, direction):
    count, pressure, samples = 100, 0.1, 1000
    mass = np.tile([1.0, 5.0], count // 2)
    model = Model(
        10, np.random.default_rng(1).uniform(0, 10, (count, 3)), mass=mass, time_step=0.05
    )
    system = model.build(engine)
    system.thermostat.set_npt(kT=1.0, gamma0=3.0, gammav=1.5 * piston, seed=3)
    system.integrator.set_isotropic_npt(pressure, piston, direction, barostat=barostat)
    system.integrator.run(500)
    volumes = sampled(system, system.volume, samples, 60)
    expected = stats.gamma(count + 1, scale=1 / pressure)
    assert volumes.mean() == pytest.approx(1010, abs=4 * expected.std() / np.sqrt(samples))
    assert volumes.var() == pytest.approx(10100, rel=4 * np.sqrt(2 / samples))
    assert stats.kstest(volumes, expected.cdf).pvalue > 1e-3


@pytest.mark.parametrize("holding", [{"fix": [True, False, True]}, {"propagation": 0}])
def test_the_piston_does_not_feel_a_velocity_that_moves_nothing(engine, holding):
    def volume(frozen_velocity):
        system = Model(10, np.random.default_rng(1).uniform(0, 10, (40, 3))).build(engine)
        system.part.by_ids(range(20)).update({"v": frozen_velocity, **holding})
        system.thermostat.set_npt(kT=1.0, gamma0=3.0, gammav=1e-4, seed=3)
        system.integrator.set_isotropic_npt(ext_pressure=0.1, piston=1e-4)
        system.integrator.run(30)
        return system.volume()

    assert volume([3, 0, 3]) == volume([0, 0, 0]) != 1000


@pytest.mark.parametrize("is_charged", [False, pytest.param(True, marks=pytest.mark.one_rank)])
def test_a_melt_meets_the_pressure_that_is_asked_for(engine, is_charged):
    system = melt(kT=KT).build(engine)
    if is_charged:
        system.part.all().q = np.resize([2.0, 0, 0, -2.0, 0, 0], len(system.part))
        system.electrostatics.solver = fixed_p3m()
    system.thermostat.set_npt(kT=KT, gamma0=2.0, gammav=2e-3, seed=3)
    system.integrator.set_isotropic_npt(ext_pressure=4.0, piston=5e-4)
    system.integrator.run(500)
    samples = sampled(
        system,
        lambda: [system.analysis.pressure()["total"], np.mean(scaled_velocities(system) ** 2)],
        240,
        40,
    )
    # The kinetic energy remembers itself over several samples, so the error comes from blocks.
    blocks = samples.reshape(12, -1, 2).mean(axis=1)
    assert (abs(blocks.mean(axis=0) - [4.0, 1.0]) < 4 * stats.sem(blocks)).all()
