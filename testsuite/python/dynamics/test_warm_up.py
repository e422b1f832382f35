"""The two ways to remove overlaps: the force cap and steepest descent."""

import numpy as np
import pytest

from support.brute_force import Sums, assert_within
from support.model import Model, wca
from support.systems import melt


def test_the_cap_scales_the_total_force_and_nothing_else(engine):
    model, pull = melt(), np.array([5.0, 0.0, -9.0])
    sums = Sums(model, engine.precision)
    total = sums.forces + pull
    norms = np.linalg.norm(total, axis=1, keepdims=True)
    system = model.build(engine)
    system.part.all().ext_force = pull
    system.force_cap = cap = np.median(norms)
    system.integrator.run(0)
    capped = total * np.minimum(1, cap / norms)
    assert_within(model.read(system, "f"), capped, sums.force_tolerance)
    assert_within(system.analysis.energy()["total"], sums.energy["total"], sums.energy_tolerance)
    virial = system.analysis.pressure_tensor()["total"] * system.volume()
    assert_within(virial, sums.virial["total"], sums.virial_tolerance)

    system.force_cap = 0
    system.integrator.run(0)
    assert_within(model.read(system, "f"), total, sums.force_tolerance)


def test_the_cap_includes_the_thermostat_and_limits_every_kick(engine):
    model = melt()
    system = model.build(engine)
    system.thermostat.set_langevin(kT=5.0, gamma=5.0, seed=1)
    system.force_cap = 2.0
    system.integrator.run(4)
    assert np.linalg.norm(model.read(system, "f"), axis=1) == pytest.approx(2.0)
    impulse = model.mass * np.linalg.norm(model.read(system, "v") - model.v, axis=1)
    assert impulse.max() <= 2.0 * 4 * model.time_step * (1 + engine.precision)


def random_overlaps():
    """Some pairs are 0.01 apart, where the force is 1e27 and its square overflows a float."""
    pos = np.random.default_rng(1).uniform(0, 8, (250, 3))
    pos[:5] = pos[5:10] + np.array([0.01, 0, 0])
    return Model(8, pos, pairs={(0, 0): wca()}, time_step=0.005)


def test_a_capped_run_separates_overlapping_particles(engine):
    system = random_overlaps().build(engine)
    system.force_cap = 50.0
    system.thermostat.set_langevin(kT=0.0, gamma=10.0, seed=1)
    system.integrator.run(300)
    assert system.analysis.min_dist() > 0.9


def test_steepest_descent_separates_overlapping_particles(engine):
    model = random_overlaps()
    system = model.build(engine)
    system.integrator.set_steepest_descent(f_max=1.0, gamma=2e-3, max_displacement=0.05)
    assert 0 < system.integrator.run(2000) < 2000
    assert system.analysis.min_dist() > 1.05
    assert not system.part.all().v.any()


def test_a_descent_step_is_clipped_per_component(engine):
    model = melt()
    sums = Sums(model, engine.precision)
    system = model.build(engine)
    system.integrator.set_steepest_descent(f_max=0, gamma=1e-3, max_displacement=0.01)
    assert system.integrator.run(1) == 1
    expected = model.pos + np.clip(1e-3 * sums.forces, -0.01, 0.01)
    assert_within(model.read(system, "pos"), expected, 1e-3 * sums.force_tolerance + 1e-14)
