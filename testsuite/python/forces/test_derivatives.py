"""Forces and pressure are derivatives of the energy that the same engine reports."""

import numpy as np
import pytest

from support.model import angle_cosine, angle_harmonic, dihedral, harmonic, lennard_jones, wca
from support.systems import melt


@pytest.fixture
def mixture():
    """Every potential at once. The cutoff lies in a gap between two shells of the lattice."""
    model = melt()
    model.types[::2] = 1
    model.pairs = {
        (0, 0): wca(),
        (0, 1): lennard_jones(cutoff=1.3, offset=0.02),
        (1, 1): lennard_jones(sigma=0.9, cutoff=1.33) | wca(0.5, 1.05),
    }
    model.bond_types.append(harmonic(8.0, 1.5))
    model.bonds += [(i, 1, i + 6) for i in range(0, 200, 3)]
    model.bond_types += [angle_harmonic(9.0, 2.0), angle_cosine(7.0, 1.0), dihedral(4.0, 2, 0.7)]
    model.bonds += [(i + 1, 2 + i % 2, i, i + 6) for i in range(0, 200, 5)]
    model.bonds += [(i + 1, 4, i, i + 6, i + 36) for i in range(0, 170, 5)]
    model.v[:] = 0
    return model


def slope(energy_at, engine):
    """The derivative at 0 and its tolerance. Float rounding calls for a wider step."""
    step, tolerance = (1e-3, 3e-3) if engine.math_mode == "mixed" else (1e-6, 1e-7)
    return pytest.approx((energy_at(step) - energy_at(-step)) / (2 * step), rel=tolerance)


def test_force_is_the_negative_gradient(engine, mixture):
    system = mixture.build(engine)
    system.integrator.run(0)
    forces = mixture.read(system, "f")
    # Random weights on the force's own signs test every component, and keep the sum large.
    direction = np.sign(forces) * np.random.default_rng(2).uniform(0, 1, forces.shape)

    def energy_at(distance):
        system.part.all().pos = mixture.pos + distance * direction
        return system.analysis.energy()["total"]

    assert -np.vdot(forces, direction) == slope(energy_at, engine)


@pytest.mark.parametrize("axis", range(3))
def test_pressure_is_the_response_to_strain(engine, mixture, axis):
    system = mixture.build(engine)
    pressure = system.analysis.pressure_tensor()["total"][axis, axis]

    def energy_at(strain):
        system.change_volume_and_rescale_particles(mixture.box[axis] * (1 + strain), "xyz"[axis])
        return system.analysis.energy()["total"]

    assert -pressure * mixture.box.prod() == slope(energy_at, engine)
