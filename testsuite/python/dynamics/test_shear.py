"""Lees-Edwards boundaries."""

import itertools

import numpy as np
import pytest

import doppiomd
from doppiomd import lees_edwards
from support.brute_force import assert_within
from support.model import Model
from support.systems import ideal_gas

AXES = list(itertools.permutations(range(3), 2))


def shear(system, protocol, along=0, normal=1):
    system.lees_edwards.set_boundary_conditions("xyz"[along], "xyz"[normal], protocol)


def hat_forces(model, along, normal, offset):
    first, second = np.triu_indices(len(model), 1)
    separation = model.pos[first] - model.pos[second]
    separation[:, along] -= np.round(separation[:, normal] / model.box[normal]) * offset
    separation = model.minimum_image(separation)
    r = np.linalg.norm(separation, axis=1)
    force = (10 * np.maximum(1 - r / 1.5, 0) / r)[:, None] * separation
    forces = np.zeros_like(model.pos)
    np.add.at(forces, first, force)
    np.add.at(forces, second, -force)
    return forces


@pytest.mark.parametrize(("along", "normal"), AXES)
def test_forces_are_those_of_the_sheared_images(engine, along, normal):
    rng = np.random.default_rng(1)
    box = np.array([9.0, 7.0, 3.4])
    pairs = {(0, 0): {"hat": {"F_max": 10.0, "cutoff": 1.5}}}
    model = Model(
        box,
        rng.uniform(0, box, (300, 3)),
        v=3 * rng.normal(size=(300, 3)),
        pairs=pairs,
        time_step=0.01,
    )
    system = model.build(engine)
    protocol = lees_edwards.OscillatoryShear(initial_pos_offset=-20.3, amplitude=4.0, omega=2.0)
    shear(system, protocol, along, normal)
    for steps in 1, 9, 30:
        system.integrator.run(steps)
        system.integrator.run(0, recalc_forces=True)
        offset = -20.3 + 4 * np.sin(2 * system.time)
        assert system.lees_edwards.pos_offset == pytest.approx(offset)
        model.pos = model.read(system, "pos_folded")
        assert_within(
            model.read(system, "f"),
            hat_forces(model, along, normal, offset),
            100 * engine.precision,
        )
    protocol.initial_pos_offset = 1.0
    system.integrator.run(0)
    assert_within(model.read(system, "pos_folded"), model.pos, 1e-13)
    assert_within(
        model.read(system, "f"),
        hat_forces(model, along, normal, offset + 21.3),
        100 * engine.precision,
    )


def test_a_crossing_changes_position_and_velocity_once(engine):
    system = Model(
        10, [[5, 9.975, 5], [5, 0.2, 5]], v=[[0, 1, 0], [0, 0, 0]], time_step=0.01
    ).build(engine)
    shear(system, lees_edwards.LinearShear(initial_pos_offset=2.0, shear_velocity=0.5))
    leaver, other = system.part
    assert system.distance_vec(leaver, other) == pytest.approx([2, 0.225, 0])
    assert system.velocity_difference(leaver, other) == pytest.approx([0.5, -1, 0])
    flags = []
    for _ in range(4):
        system.integrator.run(1)
        flags.append(leaver.lees_edwards_flag)
    assert flags == [0, 0, -1, 0]
    assert leaver.v == pytest.approx([-0.5, 1, 0])
    assert leaver.lees_edwards_offset == pytest.approx(2.01)
    assert leaver.pos == pytest.approx([5 - 2.01 - 0.005, 10.015, 5])
    system.lees_edwards.protocol = None
    assert leaver.pos == pytest.approx([5 - 2.01 - 0.005, 10.015, 5])
    assert system.lees_edwards.shear_direction is None


@pytest.mark.parametrize("thermostat", ["langevin", "brownian"])
def test_a_solvent_that_flows_gives_the_linear_profile_at_its_temperature(engine, thermostat):
    kT, rate, count = 1.4, 0.2, 4000
    system = ideal_gas(count).build(engine)
    shear(system, lees_edwards.LinearShear(shear_velocity=20 * rate))
    getattr(system.thermostat, f"set_{thermostat}")(kT=kT, gamma=5.0, seed=3, flow="shear")
    if thermostat == "brownian":
        system.integrator.set_brownian_dynamics()
    system.integrator.run(300)
    particles = system.part.all()
    height, v = particles.pos_folded[:, 1] - 10, particles.v
    (slope, at_middle), error = np.polyfit(height, v[:, 0], 1), np.sqrt(kT / count)
    assert slope == pytest.approx(rate, abs=4 * error / height.std())
    assert at_middle == pytest.approx(0, abs=4 * error)
    v[:, 0] -= rate * height
    assert np.mean(v**2, axis=0) == pytest.approx([kT] * 3, rel=4 * np.sqrt(2 / count))


def test_dpd_builds_up_the_linear_profile_by_itself(engine):
    box, count = np.array([12.0, 4.0, 12.0]), 1728
    pairs = {(0, 0): {"dpd": {"weight_function": 1, "gamma": 30.0, "r_cut": 1.3}}}
    model = Model(
        box, np.random.default_rng(1).uniform(0, box, (count, 3)), pairs=pairs, time_step=0.01
    )
    system = model.build(engine)
    shear(system, lees_edwards.LinearShear(shear_velocity=2.0))
    system.thermostat.set_dpd(kT=0.5, seed=3)
    system.integrator.run(500)
    height, v = model.read(system, "pos_folded")[:, 1], model.read(system, "v")
    assert np.polyfit(height, v[:, 0], 1)[0] == pytest.approx(
        0.5, abs=4 * np.sqrt(0.5 / count) / height.std()
    )
    assert system.analysis.dpd_stress()[1, 0] < 0


def test_the_positions_of_two_particles_are_as_far_apart_as_they_are(engine):
    system = engine.system([10] * 3)
    system.time_step = 0.01
    protocol = doppiomd.lees_edwards.LinearShear(initial_pos_offset=3)
    system.lees_edwards.set_boundary_conditions("x", "y", protocol)
    first, second = system.part.add(pos=[[5, 9.5, 5], [5, 9.995, 5]], v=[[0, 0, 0], [0, 1, 0]])
    system.integrator.run(1)
    assert system.distance_vec(first.pos, second.pos) == pytest.approx([0, 0.505, 0])
