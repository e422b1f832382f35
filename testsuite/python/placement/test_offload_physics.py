"""Every placement gives the host's physics, and its faults."""

import functools
import itertools

import numpy as np
import pytest
from hypothesis import given, settings

import doppiomd
from support import strategies
from support.brute_force import assert_agrees, assert_within
from support.engines import SCALAR, VECTOR, VECTOR_MIXED
from support.model import angle_harmonic, dihedral, harmonic, make_bond
from support.placement import BONDED, PARTS, place
from support.systems import molecules

pytestmark = pytest.mark.gpu

PLACEMENTS = [parts for count in range(1, 6) for parts in itertools.combinations(PARTS, count)]
MIXED_PLACEMENTS = [BONDED, ("angles",), ("engine",), ("engine", "bonds", "dihedrals")]


def heated(engine):
    system = molecules().build(engine)
    system.thermostat.set_langevin(kT=1.0, gamma=1.0, seed=7)
    return system


def outcome(system):
    particles, analysis = system.part.all(), system.analysis
    energy, tensor = analysis.energy(), analysis.pressure_tensor()
    terms = [("bonded", index) for index in range(len(system.bonded_inter))]
    return {
        "pos": particles.pos,
        "v": particles.v,
        "energy": np.array([energy[term] for term in terms]) / len(particles),
        "pressure": np.array([tensor[term] for term in terms]),
    }


@functools.cache
def outcome_on_the_host():
    system = heated(SCALAR)
    system.integrator.run(100)
    return outcome(system)


def assert_follows_the_host(system):
    for name, values in outcome(system).items():
        assert_within(values, outcome_on_the_host()[name], 1e-8, name)


@pytest.mark.parametrize("parts", PLACEMENTS, ids="+".join)
def test_every_placement_gives_the_trajectory_of_the_host(parts):
    system = heated(VECTOR)
    place(system, parts)
    system.integrator.run(100)
    assert_follows_the_host(system)


def test_parts_move_between_any_two_runs():
    system = heated(SCALAR)
    for index in np.random.default_rng(1).integers(len(PLACEMENTS), size=20):
        place(system, PLACEMENTS[index])
        system.integrator.run(5)
    assert_follows_the_host(system)


@pytest.mark.parametrize("parts", MIXED_PLACEMENTS, ids="+".join)
@pytest.mark.parametrize("engine", [VECTOR, VECTOR_MIXED], ids=["fp64", "mixed"])
@settings(max_examples=20)
@given(model=strategies.models())
def test_drawn_systems(engine, parts, model):
    system = model.build(engine)
    place(system, parts)
    system.integrator.run(10)
    model.follow(system)
    assert_agrees(system, model, engine)


@pytest.mark.parametrize("parts", [BONDED, PARTS], ids=["bonded", "all"])
@pytest.mark.parametrize(("blocks", "threads"), [(1, 1), (3, 33), (None, 1024), (5000, None)])
def test_a_launch_shape_is_used_and_changes_no_bit(parts, blocks, threads):
    shaped, automatic = heated(VECTOR), heated(VECTOR)
    for name in BONDED:
        part = getattr(shaped.offload, name)
        part.blocks, part.threads = blocks, threads
    for system in shaped, automatic:
        place(system, parts)
        system.integrator.run(20)
    assert np.array_equal(shaped.part.all().v, automatic.part.all().v)
    if "engine" not in parts:
        shape = f"blocks {blocks or 'automatic'}, threads {threads or 'automatic'}"
        assert shape in shaped.explain()


@pytest.mark.parametrize("parts", MIXED_PLACEMENTS, ids="+".join)
def test_edits_reach_the_device_without_a_refresh(parts):
    model = molecules()
    system = model.build(VECTOR)
    place(system, parts)

    def replace_potentials():
        for index, bond_type in (1, angle_harmonic(5.0, 2.2)), (3, dihedral(0.5, 1, 2.0)):
            model.bond_types[index] = bond_type
            system.bonded_inter[index] = make_bond(bond_type)

    def add_terms():
        model.bond_types.append(harmonic(2.0, 3.0))
        system.bonded_inter.add(make_bond(model.bond_types[-1]))
        for holder, *bond in (0, 4, 200), (5, 2, 100, 250), (9, 3, 50, 120, 190):
            model.bonds.append((holder, *bond))
            system.part.by_id(holder).add_bond(bond)

    def delete_terms():
        for holder, *bond in model.bonds[::3]:
            system.part.by_id(holder).delete_bond(bond)
        del model.bonds[::3]

    def move_a_particle():
        model.pos[17] += 0.02
        system.part.by_id(17).pos = model.pos[17]

    def stretch_the_box():
        model.box[0] *= 1.01
        model.pos[:, 0] *= 1.01
        system.change_volume_and_rescale_particles(model.box[0], "x")

    for edit in replace_potentials, add_terms, delete_terms, move_a_particle, stretch_the_box:
        system.integrator.run(3)
        model.follow(system)
        edit()
        assert_agrees(system, model, VECTOR)


def shoot_particles_off(system):
    system.part.by_ids([200, 40]).v = [[0, 0, 900], [900, 0, 0]]


def straighten_a_dihedral(system):
    system.part.add(id=[900, 901, 902], pos=[[x, 2, 2] for x in (3, 4, 5)], type=1)
    system.part.by_id(901).add_bond((3, 900, 902, 7))


def collapse_an_angle(system):
    system.part.add(id=900, pos=system.part.by_id(30).pos, type=1).add_bond((1, 31, 30))


def collapse_a_bond(system):
    spring = system.bonded_inter.add(make_bond(harmonic(1.0, 1.0)))
    system.part.add(id=900, pos=system.part.by_id(30).pos, type=1).add_bond((spring, 30))


def name_a_missing_partner(system):
    system.part.by_id(30).add_bond((2, 31, 999))


def remove_a_potential(system):
    system.bonded_inter.remove(1)


@pytest.mark.parametrize("parts", [*MIXED_PLACEMENTS, PARTS], ids="+".join)
@pytest.mark.parametrize(
    "spoil",
    [
        shoot_particles_off,
        straighten_a_dihedral,
        collapse_an_angle,
        collapse_a_bond,
        name_a_missing_partner,
        remove_a_potential,
    ],
)
def test_a_fault_is_reported_as_on_the_host(parts, spoil):
    messages = []
    for placement in (), parts:
        model = molecules()
        system = model.build(VECTOR)
        place(system, placement)
        spoil(system)
        with pytest.raises(doppiomd.SimulationError, match="bond") as caught:
            system.integrator.run(50)
        messages.append(str(caught.value))
    assert messages[0] == messages[1]

    system.part.all().bonds = []
    system.part.by_ids(model.ids).update({"pos": model.pos, "v": model.v})
    system.integrator.run(2)
    assert system.analysis.energy()["bonded"] == 0
