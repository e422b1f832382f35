"""After any edit between runs, the system behaves like one built afresh."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.brute_force import assert_agrees, assert_forces, assert_within, velocity_verlet
from support.engines import HOST_ENGINES
from support.model import harmonic, lennard_jones, make_bond, set_potentials, wca
from support.systems import melt

# Each edit changes a system and its model alike.


def vacancy(model, rng):
    """The emptiest of some random places."""
    places = rng.uniform(0, 1, (200, 1, 3)) * model.box
    room = np.linalg.norm(model.minimum_image(places - model.pos), axis=2).min(axis=1)
    return places[room.argmax(), 0]


def add_particle(system, model, rng):
    pos = vacancy(model, rng)
    particle = system.part.add(pos=pos, type=1, mass=2.0)
    for name, value in {
        "ids": particle.id,
        "pos": pos,
        "v": [0, 0, 0],
        "types": 1,
        "mass": 2,
    }.items():
        setattr(model, name, np.concatenate([getattr(model, name), [value]]))


def remove_particle(system, model, rng):
    gone = rng.choice(model.ids)
    system.part.by_id(gone).remove()
    stays = model.ids != gone
    for name in "ids", "pos", "v", "types", "mass":
        setattr(model, name, getattr(model, name)[stays])
    model.bonds = [(a, bond, b) for a, bond, b in model.bonds if gone not in (a, b)]
    model.exclusions = [pair for pair in model.exclusions if gone not in pair]


def move_particle(system, model, rng):
    row = rng.integers(len(model))
    model.pos[row] = vacancy(model, rng) + model.box * model.periodic
    system.part.by_id(model.ids[row]).pos = model.pos[row]


def move_all(system, model, rng):
    model.pos += rng.uniform(-9, 9, 3)
    system.part.by_ids(model.ids).pos = model.pos


def set_velocities_and_masses(system, model, rng):
    model.v, model.mass = rng.normal(size=model.v.shape), rng.uniform(1, 3, len(model))
    system.part.by_ids(model.ids).update({"v": model.v, "mass": model.mass})


def retype(system, model, rng):
    model.types = rng.integers(2, size=len(model))
    system.part.by_ids(model.ids).type = model.types


def widen_box(system, model, rng):
    axis = rng.integers(3)
    model.box[axis] *= 1.05
    model.pos[:, axis] *= 1.05
    system.change_volume_and_rescale_particles(model.box[axis], "xyz"[axis])


def open_axis(system, model, rng):
    model.periodic = (model.periodic[0], False, model.periodic[2])
    system.periodicity = model.periodic
    system.part.by_ids(model.ids).pos = model.pos


def change_potential(system, model, rng):
    model.pairs[0, 0] = wca() | lennard_jones(sigma=0.9, cutoff=rng.uniform(1.2, 2.7))
    set_potentials(system, (0, 0), model.pairs[0, 0])


def drop_potential(system, model, rng):
    model.pairs[1, 1] = {}
    system.non_bonded_inter[1, 1].reset()


def change_bond_type(system, model, rng):
    model.bond_types[0] = harmonic(rng.uniform(1, 5), 1.0)
    system.bonded_inter[0] = make_bond(model.bond_types[0])


def add_bond(system, model, rng):
    holder, partner = rng.choice(model.ids, 2, replace=False).tolist()
    if (holder, 0, partner) not in model.bonds:
        model.bonds.append((holder, 0, partner))
        system.part.by_id(holder).add_bond((0, partner))


def delete_bond(system, model, rng):
    holder, bond, partner = model.bonds.pop(rng.integers(len(model.bonds)))
    system.part.by_id(holder).delete_bond((bond, partner))


def add_exclusion(system, model, rng):
    first, _, second = model.bonds[rng.integers(len(model.bonds))]
    if {first, second} not in map(set, model.exclusions):
        model.exclusions.append((first, second))
        system.part.by_id(first).add_exclusion(second)


def delete_exclusion(system, model, rng):
    first, second = model.exclusions.pop()
    system.part.by_id(second).delete_exclusion(first)


def change_skin(system, model, rng):
    system.cell_system.skin = rng.uniform(0, 1)


def change_time_step(system, model, rng):
    system.time_step = model.time_step = rng.uniform(0.0005, 0.002)


EDITS = [
    add_particle,
    remove_particle,
    move_particle,
    move_all,
    set_velocities_and_masses,
    retype,
    widen_box,
    open_axis,
    change_potential,
    drop_potential,
    change_bond_type,
    add_bond,
    delete_bond,
    add_exclusion,
    delete_exclusion,
    change_skin,
    change_time_step,
]


def chains():
    """Harmonic bonds, which survive any move, in a box with room for more particles."""
    model = melt(shape=(5, 5, 4), time_step=0.002)
    model.box += [1.5, 1.0, 1.5]
    model.types[::3] = 1
    model.pairs |= {(0, 1): lennard_jones(cutoff=1.6), (1, 1): lennard_jones(cutoff=2.0)}
    model.bond_types = [harmonic(10.0, 1.0)]
    model.exclusions = [(i, i + 1) for i in range(0, 80, 4)]
    return model


def run_and_compare(system, model, engine):
    """Stale forces, masses or lists would each spoil the velocities."""
    system.integrator.run(2)
    expected = velocity_verlet(model, 2)
    model.follow(system)
    assert_within(model.v, expected.v, 10 * engine.precision, "velocities")
    assert_within(model.pos, expected.pos, engine.precision, "positions")
    assert_forces(system, model, engine)


@pytest.mark.parametrize("edit", EDITS)
def test_each_edit_reaches_the_next_run(engine, edit):
    model = chains()
    system = model.build(engine)
    run_and_compare(system, model, engine)
    edit(system, model, np.random.default_rng(1))
    run_and_compare(system, model, engine)
    assert_agrees(system, model, engine)


@settings(max_examples=15)
@given(
    batches=st.lists(st.lists(st.sampled_from(EDITS), max_size=4), min_size=2, max_size=4),
    seed=st.integers(0, 1000),
)
def test_any_sequence_of_edits(engine, batches, seed):
    model, rng = chains(), np.random.default_rng(seed)
    system = model.build(engine)
    for batch in batches:
        run_and_compare(system, model, engine)
        for edit in batch:
            edit(system, model, rng)
    assert_agrees(system, model, engine)


@pytest.mark.parametrize("other", HOST_ENGINES, ids=lambda engine: engine.name)
def test_the_state_carries_over_exactly_between_engines(engine, other):
    model = chains()
    system = model.build(engine)
    for current, following in (engine, other), (other, engine), (engine, other):
        run_and_compare(system, model, max(current, following, key=lambda e: e.precision))
        following.select(system)
        assert np.array_equal(model.read(system, "pos"), model.pos)
        assert np.array_equal(model.read(system, "v"), model.v)


def test_a_system_can_be_emptied_and_filled_again(engine):
    model = chains()
    system = model.build(engine)
    system.integrator.run(5)
    system.part.clear()
    system.integrator.run(5)
    assert system.analysis.energy()["total"] == 0
    model.bonds, model.exclusions = [], []
    system.part.add(pos=model.pos, v=model.v, type=model.types, mass=model.mass)
    assert_agrees(system, model, engine)
