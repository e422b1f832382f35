"""Pair criteria and clusters, against a search of all pairs."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from doppiomd.cluster_analysis import ClusterStructure
from doppiomd.pair_criteria import BondCriterion, DistanceCriterion, EnergyCriterion
from support.model import Model, harmonic

HAT = {"hat": {"F_max": 2.0, "cutoff": 1.5}}


def gas(count=150, box=(7.0, 9.0, 8.0), **settings):
    rng = np.random.default_rng(count)
    pos = rng.uniform(-0.5, 1.5, (count, 3)) * box
    return Model(box, pos, ids=2 * rng.permutation(count), **settings)


def distances(model):
    return np.linalg.norm(model.minimum_image(model.pos[:, None] - model.pos), axis=2)


def components(model, is_linked):
    count, labels = connected_components(is_linked, directed=False)
    groups = (sorted(model.ids[labels == label].tolist()) for label in range(count))
    return sorted(group for group in groups if len(group) > 1)


def members(structure):
    return sorted(cluster.particle_ids() for _, cluster in structure.clusters)


@settings(max_examples=15)
@given(
    box=st.tuples(*[st.floats(2, 12)] * 3),
    periodic=st.tuples(*[st.booleans()] * 3),
    cut_off=st.floats(0, 2.5),
    count=st.integers(0, 80),
)
def test_clusters_by_distance_in_any_box(engine, box, periodic, cut_off, count):
    model = gas(count, box, periodic=periodic)
    structure = ClusterStructure(DistanceCriterion(cut_off), model.build(engine))
    structure.run_for_all_pairs()
    assert members(structure) == components(model, distances(model) <= cut_off)


@pytest.mark.parametrize("periodic", [True, False])
def test_clusters_by_energy(engine, periodic):
    model = gas(pairs={(0, 1): HAT}, types=np.arange(150) % 2, periodic=[periodic] * 3)
    system = model.build(engine)
    system.integrator.run(3)
    structure = ClusterStructure(pair_criterion=(criterion := EnergyCriterion(cut_off=0.1)))
    structure.run_for_all_pairs()
    model.follow(system)
    is_unlike = model.types[:, None] != model.types
    energies = is_unlike * np.maximum(1.5 - distances(model), 0) ** 2 / 1.5
    assert members(structure) == components(model, energies >= 0.1) != []
    criterion.cut_off = 0
    structure.run_for_all_pairs()
    assert members(structure) == [sorted(model.ids)]


def test_clusters_of_bonded_particles(engine):
    model = gas(bond_types=[harmonic(1.0, 1.0), harmonic(2.0, 1.0)])
    r, kinds = distances(model), np.full((150, 150), -1)
    for k, (i, j) in enumerate(np.argwhere(np.triu(r < 1.3, 1))[::2]):
        kinds[i, j] = k % 2
        model.bonds.append((model.ids[i], k % 2, model.ids[j]))
    structure = ClusterStructure(BondCriterion(bond_type=1), model.build(engine))
    for run in structure.run_for_all_pairs, structure.run_for_bonded_particles:
        run()
        assert members(structure) == components(model, kinds == 1) != []
    structure.set_params(pair_criterion=DistanceCriterion(cut_off=1.0))
    structure.run_for_bonded_particles()
    assert members(structure) == components(model, (kinds >= 0) & (r <= 1)) != []


def test_criteria_decide_for_handles_and_ids(engine):
    pos = [[0.25, 1, 1], [9.25, 1, 1], [5, 5, 5]]
    model = Model(10, pos, pairs={(0, 0): HAT}, bond_types=[harmonic(1, 1)], bonds=[(1, 0, 0)])
    system = model.build(engine)
    first, second, far = system.part
    for criterion in DistanceCriterion(1.0), EnergyCriterion(0.16), BondCriterion(0):
        assert criterion.decide(first, second)
        assert criterion.decide(1, 0)
        assert not criterion.decide(first, far)
    for criterion in DistanceCriterion(0.999), EnergyCriterion(0.17), BondCriterion(1):
        assert not criterion.decide(0, 1)


def test_a_cluster_across_the_boundary(engine):
    pos = np.array([[9.5, 5, 0], [10.5, 5, 0], [10.5, 5, -1], [5, 5, 5], [2, 2, 2], [2, 2, 2]])
    system = Model(10, pos, mass=[1, 2, 5, 1, 1, 1]).build(engine)
    structure = ClusterStructure(DistanceCriterion(cut_off=1.0), system)
    structure.run_for_all_pairs()
    assert (structure.cluster_ids(), len(structure.clusters)) == ([1, 2], 2)
    assert structure.cid_for_particle(system.part.by_id(5)) == 2
    cluster = structure.clusters[structure.cid_for_particle(2)]
    assert (cluster.size(), cluster.particles().id.tolist()) == (3, [0, 1, 2])
    centre = np.average(pos[:3], axis=0, weights=[1, 2, 5])
    assert cluster.center_of_mass() == pytest.approx(centre % 10)
    assert cluster.radius_of_gyration() ** 2 == pytest.approx(((pos[:3] - centre) ** 2).sum() / 3)
    assert cluster.longest_distance() == pytest.approx(np.sqrt(2))
    structure.pair_criterion.cut_off = 0
    structure.run_for_all_pairs()
    assert members(structure) == [[4, 5]]
    structure.clear()
    assert structure.cluster_ids() == []


@pytest.mark.parametrize(("shape", "dimension"), [((101, 1, 1), 1), ((31, 31, 1), 2)])
def test_the_fractal_dimension_of_a_line_and_a_plane(engine, shape, dimension):
    pos = np.indices(shape).reshape(3, -1).T
    if dimension == 2:
        pos = pos[np.linalg.norm(pos - pos.mean(axis=0), axis=1) < 15]
    structure = ClusterStructure(DistanceCriterion(1.1), Model(250, pos - 7).build(engine))
    structure.run_for_all_pairs()
    slope, residual = structure.clusters[1].fractal_dimension(dr=2.0)
    assert slope == pytest.approx(dimension, rel=0.03)
    assert residual < 1e-3
