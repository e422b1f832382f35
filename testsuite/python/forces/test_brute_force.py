"""Every engine gives the plain sum over all pairs, whatever the shape of the system."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from support import strategies
from support.brute_force import Sums, assert_agrees, assert_forces, assert_within
from support.model import Model, harmonic, lennard_jones, wca
from support.systems import lattice, liquid


@settings(max_examples=60)
@given(model=strategies.models())
def test_drawn_systems_before_and_after_a_run(engine, model):
    system = model.build(engine)
    assert_agrees(system, model, engine)
    system.integrator.run(10)
    model.follow(system)
    assert_agrees(system, model, engine)


@pytest.mark.parametrize("layout", [strategies.dense, strategies.clumped, strategies.dilute])
@pytest.mark.parametrize("count", [0, 1, 31, 33, 257])
def test_counts_that_leave_clusters_and_warps_partly_filled(engine, count, layout):
    pos, box = layout(count, np.random.default_rng(count))
    model = Model(box=box, pos=pos, v=0.3, pairs={(0, 0): lennard_jones()})
    assert_agrees(model.build(engine), model, engine)


def test_a_large_system_repeats_the_forces_of_its_tile(engine):
    tile = liquid(shape=(6, 6, 6))
    repeats = 36 if engine.on_gpu else 5  # 10 million or 27,000 particles
    corners = np.indices([repeats] * 3).reshape(3, -1).T * tile.box
    system = Model(repeats * tile.box, corners[:, None] + tile.pos, pairs=tile.pairs).build(engine)
    system.integrator.run(0)
    sums = Sums(tile, engine.precision)
    forces = system.part.all().f.reshape(len(corners), len(tile), 3)
    assert_within(forces, np.broadcast_to(sums.forces, forces.shape), sums.force_tolerance)
    energy = system.analysis.energy()["non_bonded"] / len(corners)
    assert_within(energy, sums.energy["non_bonded"], sums.energy_tolerance)


@pytest.mark.parametrize("periodic", [True, False])
def test_a_pair_far_from_the_origin_keeps_its_accuracy(engine, periodic):
    pos = [[3999.6, 4000.1, 7.0], [4000.7, 4000.1, 7.0]]
    model = Model(8000, pos, periodic=(periodic,) * 3, pairs={(0, 0): lennard_jones()})
    assert_agrees(model.build(engine), model, engine)


@pytest.mark.parametrize("length", [1e-3, 1e3])
def test_the_unit_of_length_does_not_matter(engine, length):
    model = liquid(potentials=lennard_jones(sigma=length, cutoff=2.5 * length))
    model = replace(model, box=model.box * length, pos=model.pos * length)
    assert_agrees(model.build(engine), model, engine)


def test_a_small_and_a_large_species(engine):
    rng = np.random.default_rng(1)
    solvent = lattice((6, 6, 6), rng) + 10
    model = Model(
        box=45,
        pos=[*solvent, [13, 13, 25], [13, 13, 43]],
        types=[0] * len(solvent) + [1, 1],
        pairs={(0, 0): wca(), (0, 1): wca(sigma=9.0), (1, 1): wca(sigma=17.0)},
    )
    assert_agrees(model.build(engine), model, engine)


def test_an_open_axis_may_be_shorter_than_the_cutoff(engine):
    model = liquid(periodic=(True, False, True))
    model.box[1] = 0.5
    assert_agrees(model.build(engine), model, engine)


def test_excluded_particles_may_coincide(engine):
    pos = [[5.0, 5.0, 5.0], [5.0, 5.0, 5.0], [6.05, 5.0, 5.0]]
    model = Model(10, pos, pairs={(0, 0): wca()}, exclusions=[(0, 1)])
    system = model.build(engine)
    system.integrator.run(0)
    assert_forces(system, model, engine)


def test_a_bond_without_rest_length_exerts_no_force_at_zero_distance(engine):
    model = Model(10, [[5.0, 5.0, 5.0]] * 2, bond_types=[harmonic(3.0, 0.0)], bonds=[(0, 0, 1)])
    system = model.build(engine)
    system.integrator.run(3)
    assert not system.part.all().f.any()
    assert system.analysis.energy()["total"] == 0
