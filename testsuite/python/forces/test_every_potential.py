"""For each potential, forces, torques and virial are derivatives of the energy."""

import numpy as np
import pytest

from doppiomd import interactions
from support.catalogue import BONDED, PAIRS, calmed, only_bonded_by
from support.systems import liquid, molecules

# Placeholders and rigid, thermalized and virtual bonds, like DPD, have no energy.
WITHOUT_ENERGY = {"dpd", "Placeholder", "RigidBond", "ThermalizedBond", "Virtual"}
# These need charges or a solver, and have reference cases.
CHARGED = {"BondedCoulomb", "BondedCoulombSRBond"}


def test_every_potential_has_a_row():
    pairs = {kind._table.attribute for kind in interactions.NonBondedInteraction.__subclasses__()}
    bonds = {kind.__name__ for kind in interactions.BondedInteraction.__subclasses__()}
    assert pairs | bonds == PAIRS.keys() | BONDED.keys() | WITHOUT_ENERGY | CHARGED


@pytest.fixture(params=[*PAIRS, *BONDED])
def system(request, engine):
    if request.param in PAIRS:
        model = liquid(potentials={request.param: PAIRS[request.param]})
    else:
        model = only_bonded_by(request.param, molecules())
    model.v[:] = 0
    system = calmed(model).build(engine)
    if request.param == "gay_berne":
        system.part.all().director = np.random.default_rng(3).normal(size=model.pos.shape)
    return system


def slope(system, change, engine):
    """Of the energy. The step spans many entries of a table, and so does not see its corners."""
    step, energies = 1e-4, []
    for amount in -2 * step, -step, step, 2 * step:
        change(amount)
        energies.append(system.analysis.energy()["total"])
    tolerance = 1e-4 if engine.math_mode == "mixed" else 1e-5
    return pytest.approx(np.dot(energies, [1, -8, 8, -1]) / (12 * step), rel=tolerance, abs=1e-5)


def test_force_is_the_negative_gradient(engine, system):
    system.integrator.run(0)
    particles = system.part.all()
    start, forces = particles.pos, particles.f
    direction = np.sign(forces) * np.random.default_rng(2).uniform(0, 1, forces.shape)
    work = np.vdot(forces, direction)
    assert work > 10
    assert -work == slope(
        system, lambda x: particles.update({"pos": start + x * direction}), engine
    )


def test_virial_is_the_response_to_strain(engine, system):
    virial = system.analysis.pressure_tensor()["total"] * system.volume()
    assert np.abs(virial).max() > 0.1
    for axis, edge in enumerate(system.box_l):

        def stretch(strain, axis=axis, edge=edge):
            system.change_volume_and_rescale_particles(edge * (1 + strain), axis)

        assert -virial[axis, axis] == slope(system, stretch, engine)
        stretch(0)


@pytest.mark.parametrize("system", ["gay_berne"], indirect=True)
def test_torque_is_the_response_to_a_turn(engine, system):
    system.integrator.run(0)
    particles = system.part.all()
    start, torques = particles.director, particles.torque_lab
    axes = np.sign(torques) * np.random.default_rng(2).uniform(0, 1, torques.shape)

    def turn(angle):
        particles.director = start + angle * np.cross(axes, start)

    assert -np.vdot(torques, axes) == slope(system, turn, engine)
