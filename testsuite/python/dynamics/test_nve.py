"""Velocity Verlet conserves what it should, and converges as it should."""

import numpy as np
import pytest

from support.brute_force import assert_within
from support.model import Model, harmonic
from support.systems import liquid, melt


@pytest.mark.parametrize("make_model", [liquid, melt])
def test_energy_and_momentum_are_conserved(engine, make_model):
    model = make_model(time_step=0.002)
    system = model.build(engine)
    system.integrator.run(200)  # the lattice melts
    energies = []
    for _ in range(10):
        system.integrator.run(80)
        energies.append(system.analysis.energy()["total"] / len(model))
    # The kinetic energy per particle is about 2; the integrator's error is of order (w dt)^2 / 100.
    assert np.ptp(energies) < 2e-3
    momentum = model.mass @ model.read(system, "v")
    assert_within(momentum, model.mass @ model.v, 100 * engine.precision)


def test_the_error_is_of_second_order(engine):
    def positions_after(steps):
        model = melt(time_step=0.1 / steps)
        system = model.build(engine)
        system.integrator.run(steps)
        return model.read(system, "pos")

    coarse, middle, fine = map(positions_after, [25, 50, 100])
    ratio = np.linalg.norm(coarse - middle) / np.linalg.norm(middle - fine)
    assert ratio == pytest.approx(4, abs=0.2)


def test_reversed_velocities_retrace_the_path(engine):
    model = melt()
    system = model.build(engine)
    system.integrator.run(40)
    system.part.all().v *= -1
    system.integrator.run(40)
    assert_within(model.read(system, "pos"), model.pos, 10 * engine.precision)


def test_a_dimer_across_the_boundary_oscillates_as_theory_says(engine):
    k, masses, amplitude, steps = 40.0, np.array([1.0, 3.0]), 0.2, 300
    pos = [[-0.6, 5, 5], [0.4 + amplitude, 5, 5]]
    model = Model(10, pos, mass=masses, bond_types=[harmonic(k, 1.0)], bonds=[(0, 0, 1)])
    system = model.build(engine)
    system.integrator.run(steps)
    # The discrete oscillator is solvable: only its frequency differs from the continuous one.
    phase_per_step = 2 * np.arcsin(np.sqrt(k * (1 / masses).sum()) * model.time_step / 2)
    first, second = system.part.all().pos[:, 0]
    expected = 1 + amplitude * np.cos(steps * phase_per_step)
    assert second - first == pytest.approx(expected, abs=engine.precision)


def test_free_fall_through_many_images_with_a_fixed_axis(engine):
    system = engine.system([3, 4, 5], time_step=0.01)
    force, v = np.array([40.0, -30.0, 20.0]), np.array([1.0, 2.0, 3.0])
    particle = system.part.add(pos=[1, 1, 1], v=v, mass=2, ext_force=force, fix=[0, 0, 1])
    system.integrator.run(200)
    expected = 1 + (v * 2 + force) * [1, 1, 0]
    assert_within(particle.pos, expected, 100 * engine.precision)
    assert_within(particle.v, v + force * [1, 1, 0], 100 * engine.precision)
    assert particle.image_box.tolist() == [14, -7, 0]
