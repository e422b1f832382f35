"""Angles and dihedrals where their geometry is special: straight, folded, cis, trans, collapsed."""

import numpy as np
import pytest

import doppiomd
from support.brute_force import assert_agrees, assert_within
from support.model import Model, angle_cosine, angle_harmonic, dihedral, harmonic, make_bond
from support.systems import molecules

BOX = 16
ANGLE, DIHEDRAL = (11, 0, 10, 12), (11, 0, 10, 12, 13)
STAPLE = [[0, 1, 0], [0, 0, 0], [1, 0, 0], [1, 0.5, 1]]


def chain(pos, bond_type, bond):
    """Four particles around the centre of the box, where the domains of the ranks meet."""
    pos = np.add(pos, BOX / 2 - 0.25)
    return Model(BOX, pos, ids=[10, 11, 12, 13], bond_types=[bond_type], bonds=[bond])


def forces_and_energy(model, engine):
    system = model.build(engine)
    system.integrator.run(0)
    return model.read(system, "f"), system.analysis.energy()["bonded"]


@pytest.mark.parametrize("phi0", [np.pi, 2.0])
@pytest.mark.parametrize(("right", "phi"), [(1.5, np.pi), (-0.5, 0)], ids=["straight", "folded"])
def test_a_collinear_angle_has_energy_and_no_force(engine, phi0, right, phi):
    pos = [[-1, 0, 0], [0, 0, 0], [right, 0, 0], [3, 3, 3]]
    forces, energy = forces_and_energy(chain(pos, angle_harmonic(4.0, phi0), ANGLE), engine)
    assert not forces.any()
    assert_within(energy, 2 * (phi - phi0) ** 2, 20 * engine.precision)


@pytest.mark.parametrize("bond_type", [angle_harmonic, angle_cosine])
@pytest.mark.parametrize("kink", [1e-3, 1e-5, 1e-7])
def test_a_stiff_chain_is_hookean_however_small_the_kink(engine, bond_type, kink):
    pos = [[-1, 0, 0], [0, 0, 0], [np.cos(kink), np.sin(kink), 0], [3, 3, 3]]
    forces, _ = forces_and_energy(chain(pos, bond_type(1.0, np.pi), ANGLE), engine)
    tolerance = kink**3 + 1e-10 * kink + (1e-6 if engine.math_mode == "mixed" else 1e-14)
    assert_within(forces[:3, 1], [-kink, 2 * kink, -kink], tolerance)


@pytest.mark.parametrize("phi", [0, np.pi / 2, np.pi, 3 * np.pi / 2])
def test_a_dihedral_has_its_torque_also_at_cis_and_trans(engine, phi):
    pos = [*STAPLE[:3], [1, np.rint(np.cos(phi)), np.rint(np.sin(phi))]]
    forces, energy = forces_and_energy(chain(pos, dihedral(2.0, 1, 0.5), DIHEDRAL), engine)
    tangent = np.array([0, -np.sin(phi), np.cos(phi)])
    assert_within(energy, 2 * (1 - np.cos(phi - 0.5)), 4 * engine.precision)
    assert_within(forces[3], -2 * np.sin(phi - 0.5) * tangent, 4 * engine.precision)


@pytest.mark.parametrize(
    ("bond_type", "bond", "first", "message"),
    [
        (angle_cosine(1.0, 2.0), ANGLE, [0, 0, 0], "11, 10 and 12 is broken: two of them coincide"),
        (dihedral(1.0, 2, 0.0), DIHEDRAL, [-1, 5e-5, 0], "11, 10, 12 and 13 is broken: .* a line"),
    ],
    ids=["angle", "dihedral"],
)
def test_a_term_without_an_angle_is_broken_until_it_is_mended(
    engine, bond_type, bond, first, message
):
    system = chain([first, *STAPLE[1:]], bond_type, bond).build(engine)
    for call in system.integrator.run, system.analysis.energy, system.analysis.pressure:
        with pytest.raises(doppiomd.SimulationError, match=f"^step 0: bond 0 .*{message}"):
            call()
    assert not system.part.all().f.any()
    mended = chain(STAPLE, bond_type, bond)
    system.part.by_id(10).pos = mended.pos[0]
    assert_agrees(system, mended, engine)


def test_the_missing_partner_is_named(engine):
    system = chain(STAPLE, dihedral(1.0, 2, 0.0), (11, 0, 10, 12, 99)).build(engine)
    with pytest.raises(doppiomd.SimulationError, match="particle 99 does not exist"):
        system.integrator.run(1)


@pytest.mark.parametrize(
    ("held", "bond", "registered"),
    [
        (harmonic(1.0, 1.0), (11, 0, 10), angle_harmonic(1.0, 2.0)),
        (angle_harmonic(1.0, 2.0), ANGLE, harmonic(1.0, 1.0)),
        (angle_harmonic(1.0, 2.0), ANGLE, dihedral(1.0, 2, 0.0)),
    ],
)
def test_an_id_that_has_passed_to_another_kind_is_undefined(engine, held, bond, registered):
    system = chain(STAPLE, held, bond).build(engine)
    system.integrator.run(1)
    system.bonded_inter.clear()
    system.bonded_inter.add(make_bond(registered))
    with pytest.raises(doppiomd.SimulationError, match="not for that many particles"):
        system.integrator.run(1)


def test_molecules_conserve_energy_and_momentum(engine):
    model = molecules()
    system = model.build(engine)
    start = system.analysis.energy()
    system.integrator.run(300)
    momentum = model.mass @ model.v
    model.follow(system)
    assert_agrees(system, model, engine)
    assert abs(system.analysis.energy()["total"] - start["total"]) < 5e-3 * start["kinetic"]
    assert_within(model.mass @ model.v, momentum, 1e3 * engine.precision)
