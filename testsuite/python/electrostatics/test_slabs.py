"""ELC against closed forms and finite differences."""

import numpy as np
import pytest

import doppiomd
from doppiomd.electrostatics import ELC, P3M
from support.ewald import PREFACTOR, ions

HEIGHT = 6.0
VARIANTS = {
    "plain": {},
    "dielectric": {"delta_mid_top": 0.7, "delta_mid_bot": -0.4},
    "one_plane": {"delta_mid_bot": 0.9},
    "plates": {"delta_mid_top": -1, "delta_mid_bot": -1, "const_pot": True, "pot_diff": 2.0},
}


def elc(gap, **keys):
    actor = P3M(prefactor=PREFACTOR, accuracy=1e-7, verbose=False)
    return ELC(actor=actor, gap_size=gap, maxPWerror=1e-8, **keys)


def slab(engine, gap, count=20, **keys):
    system = ions(engine, (7, 8, HEIGHT + gap), count, within=([0, 0, 0.3], [7, 8, HEIGHT - 0.3]))
    system.electrostatics.solver = elc(gap, **keys)
    return system


def energy_and_forces(system):
    system.integrator.run(0)
    return system.analysis.energy()["coulomb"], system.part.all().f


def slope_along(system, direction):
    particles, energies = system.part.all(), []
    start = particles.pos
    for sign in (-1, 1):
        particles.pos = start + sign * 1e-4 * direction
        energies.append(system.analysis.energy()["coulomb"])
    particles.pos = start
    return (energies[1] - energies[0]) / 2e-4


@pytest.mark.parametrize("name", VARIANTS)
def test_the_force_is_the_gradient_whatever_the_gap(engine, name):
    narrow, wide = (slab(engine, gap, **VARIANTS[name]) for gap in (4.0, 9.0))
    energy, forces = energy_and_forces(narrow)
    assert energy_and_forces(wide) == (
        pytest.approx(energy, abs=1e-5),
        pytest.approx(forces, abs=1e-5),
    )
    direction = np.random.default_rng(2).normal(size=forces.shape)
    assert slope_along(narrow, direction) == pytest.approx(-np.sum(forces * direction), abs=1e-4)


def test_a_net_charge_is_dragged_from_wall_to_wall(engine):
    systems = [
        slab(engine, gap, 5, neutralize=False, check_neutrality=False) for gap in (5.0, 15.0)
    ]
    upward = np.zeros((5, 3))
    upward[0, 2] = 1
    for z in np.linspace(0.01, HEIGHT - 0.01, 4):
        for system in systems:
            system.part.by_id(0).pos = [3.5, 4.0, z]
        (energy, forces), (other, _) = map(energy_and_forces, systems)
        assert other == pytest.approx(energy, abs=1e-5)
        assert slope_along(systems[1], upward) == pytest.approx(-forces[0, 2], abs=1e-4)


def test_two_sheets_attract_as_the_plates_of_a_capacitor_do(engine):
    grid = np.indices((6, 6, 1)).reshape(3, -1).T
    system = engine.system([6, 6, 10], time_step=0.01)
    lower = system.part.add(pos=grid + np.array([0, 0, 1]), q=1)
    system.part.add(pos=grid + np.array([0, 0, 5]), q=-1)
    system.electrostatics.solver = elc(4.0)
    system.integrator.run(0)
    assert lower.f == pytest.approx(np.tile([0, 0, 2 * np.pi * PREFACTOR], (36, 1)), abs=1e-5)


def test_a_charge_in_the_gap_is_named(engine):
    system = slab(engine, 4.0)
    system.part.add(pos=[1, 1, 8])
    system.integrator.run(1)
    system.part.by_id(3).update({"pos": [1, 1, HEIGHT - 0.1], "v": [0, 0, 30]})
    for call in (lambda: system.integrator.run(5), system.analysis.energy):
        with pytest.raises(doppiomd.SimulationError, match="particle 3 has entered ELC's gap"):
            call()
    assert system.time == pytest.approx(0.02)
    with pytest.raises(RuntimeError, match="particle 3 has entered ELC's gap"):
        system.electrostatics.solver = elc(4.0)


def test_there_is_no_pressure(engine):
    with pytest.warns(RuntimeWarning, match="ELC has no pressure"):
        assert slab(engine, 4.0).analysis.pressure()["coulomb"] == 0
