"""The builders of chains and networks."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import KDTree

from doppiomd import interactions, polymer, shapes
from support.engines import SCALAR
from support.model import Model


def test_free_walks_are_ideal_chains(engine):
    chains, beads, bond = 1500, 20, 0.9
    system = engine.system([30] * 3)
    pos = polymer.linear_polymer_positions(chains, beads, bond, seed=1)
    assert (pos.shape, len(system.part)) == ((chains, beads, 3), 0)
    assert_allclose(pos[:, 0].mean(axis=0), 15, atol=4 * 30 / np.sqrt(12 * chains))
    system.part.add(pos=pos.reshape(-1, 3))
    error = 4 / np.sqrt(chains)
    *_, square, deviation = system.analysis.calc_re(0, chains, beads)
    assert square == pytest.approx((beads - 1) * bond**2, abs=error * deviation)
    expected = bond**2 * np.sqrt(2 / 3 * (beads - 1) * (beads - 2))
    assert deviation == pytest.approx(expected, rel=1.3 * error)  # its kurtosis is 7
    *_, square, deviation = system.analysis.calc_rg(0, chains, beads)
    assert square == pytest.approx((beads**2 - 1) / (6 * beads) * bond**2, abs=error * deviation)

    # The mean of 1/r over n links is 2/pi times the integral of sinc^n: exactly 1 for n = 1, 2.
    k, links = np.arange(0.005, 200, 0.01), np.arange(1, beads)
    inverse = np.where(
        links <= 2, 1, 0.02 / np.pi * ((np.sin(k) / k)[:, None] ** links).sum(axis=0)
    )
    mean, deviation = system.analysis.calc_rh(0, chains, beads)
    harmonic_mean = mean / (1 + (deviation / mean) ** 2)  # to second order
    expected = bond / np.average(inverse, weights=beads - links)
    assert harmonic_mean == pytest.approx(expected, abs=error * deviation)


def test_a_fixed_angle_gives_the_freely_rotating_chain():
    system = SCALAR.system([30] * 3)
    pos = polymer.linear_polymer_positions(2000, 8, 1.0, seed=2, bond_angle=2.2, system=system)
    links = np.diff(pos, axis=1)
    assert_allclose(np.sum(links[:, 1:] * links[:, :-1], axis=2), -np.cos(2.2))
    cosines = np.einsum("ck,clk->l", links[:, 0], links) / 2000
    assert_allclose(cosines, (-np.cos(2.2)) ** np.arange(7), atol=4 / np.sqrt(3 * 2000))


@settings(max_examples=15)
@given(
    chains=st.integers(1, 10),
    beads=st.integers(1, 25),
    min_distance=st.floats(0, 1),
    seed=st.integers(0, 2**40),
)
def test_beads_keep_their_distance_from_each_other_and_from_particles(
    chains, beads, min_distance, seed
):
    model = Model([8, 10, 12], np.random.default_rng(1).uniform(0, 8, (50, 3)))
    keys = {"min_distance": min_distance, "system": model.build(SCALAR)}
    pos = polymer.linear_polymer_positions(chains, beads, 1.0, seed, **keys)
    assert_array_equal(polymer.linear_polymer_positions(chains, beads, 1.0, seed, **keys), pos)
    assert_allclose(np.linalg.norm(np.diff(pos, axis=1), axis=2), 1)
    folded = pos.reshape(-1, 3) % model.box
    nearest, _ = KDTree(np.vstack([folded, model.pos]), boxsize=model.box).query(folded, k=2)
    assert nearest[:, 1].min() >= min_distance * (1 - 1e-9)


def test_bonds_of_no_length_take_any_angle():
    system = SCALAR.system([10] * 3)
    pos = polymer.linear_polymer_positions(1, 4, 0.0, 1, [[1, 2, 3]], bond_angle=2.0, system=system)
    assert_array_equal(pos, [[[1, 2, 3]] * 4])


def test_chains_begin_where_told_and_respect_constraints():
    system = SCALAR.system([12] * 3)
    system.constraints.add(shape=shapes.Sphere(center=[6] * 3, radius=3, direction=-1))
    starts = [[6, 6, 6], [7, 7, 7], [5, 6, 4]]
    for respects in True, False:
        pos = polymer.linear_polymer_positions(3, 40, 1.0, 3, starts, respect_constraints=respects)
        assert_array_equal(pos[:, 0], starts)
        assert (np.linalg.norm(pos - 6, axis=2).max() < 3) == respects


def test_the_diamond_network():
    system = SCALAR.system([12] * 3)
    system.part.add(id=9, pos=[0, 0, 0])
    system.bonded_inter.add(bond := interactions.HarmonicBond(k=2.0, r_0=0.0))
    polymer.setup_diamond_polymer(system, bond, MPC=5, dist_cM=2, val_cM=-1.0, val_nodes=2.0)
    network = system.part.by_ids(range(10, 98))
    assert len(system.part) == 89
    assert network.type.tolist() == [0] * 8 + [1, 2, 1, 2, 1] * 16
    assert network.q.tolist() == [2] * 8 + [0, -1, 0, -1, 0] * 16
    assert [len(bonds) for bonds in network.bonds] == [4] * 8 + [0, 1, 1, 1, 1] * 16
    # Only evenly stretched strands that meet as in a diamond are at rest with this energy.
    assert system.analysis.energy()["bonded"] == pytest.approx(16 * 6 * 27 / 6**2)
    system.time_step = 0.01
    system.integrator.run(0)
    assert_allclose(network.f, 0, atol=1e-12)
    polymer.setup_diamond_polymer(system, no_bonds=True, start_id=200)
    assert system.part.highest_particle_id == 207
