"""For each potential, forces, torques and virial are derivatives of the energy."""

import numpy as np
import pytest

from doppiomd import interactions
from support.systems import liquid, molecules

# Here the jittered lattice has no pairs, so that no step in an energy spoils a difference.
GAP = 1.335


def table(energy, slope, start, end):
    points = np.linspace(start, end, 200_001)
    return {"energy": energy(points), "force": slope(points)}


PAIRS = {
    "lennard_jones": {
        "epsilon": 1.2,
        "sigma": 0.9,
        "cutoff": GAP - 0.1,
        "shift": 0.1,
        "offset": 0.1,
    },
    "wca": {"epsilon": 1.2, "sigma": 1.05},
    "generic_lennard_jones": {
        "epsilon": 1.2,
        "sigma": 1.1,
        "cutoff": GAP,
        "shift": "auto",
        "offset": 0.0,
        "e1": 9.5,
        "e2": 4,
        "b1": 3.0,
        "b2": 1.0,
        "delta": 0.3,
        "lam": 0.8,
    },
    "lennard_jones_cos": {"epsilon": 1.2, "sigma": 0.95, "cutoff": 1.9, "offset": 0.05},
    "lennard_jones_cos2": {"epsilon": 1.2, "sigma": 0.95, "width": 0.7, "offset": 0.05},
    "smooth_step": {"d": 1.0, "eps": 2.0, "cutoff": GAP, "n": 7, "k0": 3.0, "sig": 1.1},
    "bmhtf": {"a": 2.0, "b": 3.0, "c": 0.4, "d": 0.2, "sig": 1.2, "cutoff": GAP},
    "morse": {"eps": 1.2, "alpha": 2.0, "rmin": 1.4, "cutoff": GAP},
    "buckingham": {"a": 90.0, "b": 3.0, "c": 0.4, "d": 0.2, "discont": 1.05, "cutoff": GAP},
    "soft_sphere": {"a": 1.2, "n": 5.5, "cutoff": GAP - 0.2, "offset": 0.2},
    "hat": {"F_max": 20.0, "cutoff": GAP},
    "hertzian": {"eps": 20.0, "sig": 1.8},
    "gaussian": {"eps": 5.0, "sig": 0.8, "cutoff": GAP},
    "tabulated": {"min": 0.5, "max": GAP, **table(lambda r: r**-3, lambda r: 3 * r**-4, 0.5, GAP)},
    "gay_berne": {"eps": 1.0, "sig": 0.8, "cut": GAP, "k1": 1.5, "k2": 2.0, "mu": 2.0, "nu": 1.0},
}
# Rigid, thermalized and virtual bonds, like DPD, have no energy.
WITHOUT_ENERGY = {"dpd", "RigidBond", "ThermalizedBond", "Virtual"}
# These need charges or a solver, and have reference cases.
CHARGED = {"BondedCoulomb", "BondedCoulombSRBond"}
BONDED = {
    "FeneBond": (1, {"k": 30.0, "d_r_max": 1.5, "r_0": 0.1}),
    "HarmonicBond": (1, {"k": 30.0, "r_0": 0.8}),
    "QuarticBond": (1, {"k0": 10.0, "k1": 40.0, "r": 0.7, "r_cut": 2.0}),
    "TabulatedDistance": (
        1,
        {"min": 0.5, "max": 2.0, **table(np.exp, lambda r: -np.exp(r), 0.5, 2.0)},
    ),
    "AngleHarmonic": (2, {"bend": 9.0, "phi0": 2.0}),
    "AngleCosine": (2, {"bend": 9.0, "phi0": 2.0}),
    "AngleCossquare": (2, {"bend": 9.0, "phi0": 2.0}),
    "TabulatedAngle": (2, table(np.square, lambda phi: 2 * phi, 0, np.pi)),
    "Dihedral": (3, {"bend": 4.0, "mult": 2, "phase": 0.7}),
    "TabulatedDihedral": (
        3,
        table(lambda phi: np.cos(phi) ** 2, lambda phi: 2 * np.cos(phi), 0, 2 * np.pi),
    ),
}


def test_every_potential_has_a_row():
    pairs = {kind._table.attribute for kind in interactions.NonBondedInteraction.__subclasses__()}
    bonds = {kind.__name__ for kind in interactions.BondedInteraction.__subclasses__()}
    assert pairs | bonds == PAIRS.keys() | BONDED.keys() | WITHOUT_ENERGY | CHARGED


@pytest.fixture(params=[*PAIRS, *BONDED])
def system(request, engine):
    if request.param in PAIRS:
        model = liquid(potentials={request.param: PAIRS[request.param]})
    else:
        partners, parameters = BONDED[request.param]
        model = molecules()
        model.pairs, model.bond_types = {}, [(request.param, parameters)]
        model.bonds = [(a, 0, *rest) for a, _, *rest in model.bonds if len(rest) == partners]
    sites = (np.round(model.pos / 1.1 - 0.5) + 0.5) * 1.1
    model.pos, model.v = (model.pos + sites) / 2, 0 * model.v
    system = model.build(engine)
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
