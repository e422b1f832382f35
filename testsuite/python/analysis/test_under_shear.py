"""Analysis with Lees-Edwards boundaries."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse.csgraph import connected_components

from doppiomd import accumulators, lees_edwards, observables
from doppiomd.cluster_analysis import ClusterStructure
from doppiomd.pair_criteria import DistanceCriterion
from support.model import Model

BOX = np.array([9.0, 7.0, 8.0])
AXES = [(0, 1), (2, 0)]


def sheared(model, engine, along, normal, **protocol):
    system = model.build(engine)
    system.lees_edwards.set_boundary_conditions(
        "xyz"[along], "xyz"[normal], lees_edwards.LinearShear(**protocol)
    )
    return system


@pytest.mark.parametrize(("along", "normal"), AXES)
def test_a_chain_keeps_its_size_while_it_drifts_through_the_boundary(engine, along, normal):
    chain = np.full((6, 3), 3.0)
    chain[:, normal] = BOX[normal] - 0.13 - 0.7 * np.arange(6)
    model = Model(BOX, chain, v=4 * np.eye(3)[normal], time_step=0.02)
    system = sheared(model, engine, along, normal, initial_pos_offset=2.9)
    analysis, structure = system.analysis, ClusterStructure(DistanceCriterion(0.8), system)
    system.integrator.run(15)
    assert np.ptp(model.read(system, "pos")[:, along]) > 1
    assert analysis.calc_re(0, 1, 6)[0] == pytest.approx(3.5)
    assert analysis.calc_rg(0, 1, 6)[0] == pytest.approx(gyration := chain[:, normal].std())
    assert analysis.calc_rh(0, 1, 6)[0] == pytest.approx(0.7 * 15 / (5 + 2 + 1 + 1 / 2 + 1 / 5))
    assert_allclose(observables.ParticleDistances(range(6)).calculate(), 0.7)
    structure.run_for_all_pairs()
    ((_, cluster),) = structure.clusters
    assert cluster.size() == 6
    assert cluster.center_of_mass() == pytest.approx(chain.mean(axis=0) + 0.3 * model.v[0])
    assert cluster.radius_of_gyration() == pytest.approx(gyration)
    assert cluster.longest_distance() == pytest.approx(3.5)


@pytest.mark.parametrize(("along", "normal"), AXES)
def test_neighbours_are_those_of_the_sheared_images(engine, along, normal):
    rng = np.random.default_rng(1)
    model = Model(BOX, rng.uniform(0, BOX, (200, 3)), v=3 * rng.normal(size=(200, 3)))
    system = sheared(model, engine, along, normal, initial_pos_offset=-20.3, shear_velocity=4.0)
    system.integrator.run(20)
    rdfs = [observables.RDF(types1=0, n_r_bins=6, max_r=max_r).calculate() for max_r in (1.2, 5)]
    pos = model.read(system, "pos_folded")
    d = pos[:, None] - pos
    d[..., along] -= np.round(d[..., normal] / BOX[normal]) * system.lees_edwards.pos_offset
    r = np.linalg.norm(model.minimum_image(d), axis=2)
    np.fill_diagonal(r, np.inf)
    for found, max_r in zip(rdfs, (1.2, 5), strict=True):
        counts, edges = np.histogram(r, 6, (0, max_r))
        assert_allclose(
            found, counts * BOX.prod() / (4 * np.pi / 3 * np.diff(edges**3) * 200 * 199)
        )
    shares = system.analysis.distribution([0], [0], r_bins=20)[1]
    assert_allclose(shares, np.histogram(r.min(axis=1), 20, (0, 3.5))[0] / 200)
    assert system.analysis.min_dist() == pytest.approx(r.min())
    top = pos[:, normal].argmax()
    assert set(system.analysis.nbhood(pos[top], 2.5)) == {top, *np.flatnonzero(r[top] < 2.5)}

    structure = ClusterStructure(DistanceCriterion(1.0), system)
    structure.run_for_all_pairs()
    count, labels = connected_components(r <= 1)
    groups = (np.flatnonzero(labels == label).tolist() for label in range(count))
    expected = [group for group in groups if len(group) > 1]
    assert [cluster.particle_ids() for _, cluster in structure.clusters] == expected


@pytest.mark.parametrize(("along", "normal"), AXES)
def test_temperature_and_stress_without_the_flow(engine, along, normal):
    rng, count, rate = np.random.default_rng(2), 300, 0.8
    model = Model(BOX, rng.uniform(0, BOX, (count, 3)), mass=rng.uniform(0.5, 2, count))
    model.v = rng.normal(size=(count, 3)) / np.sqrt(model.mass)[:, None] + [1, 2, 3]
    model.v[:, along] += rate * model.pos[:, normal]
    system = sheared(model, engine, along, normal, shear_velocity=rate * BOX[normal])
    kinds = observables.Temperature, observables.PressureTensor, observables.Energy
    series = [accumulators.TimeSeries(kind(remove_flow=True), delta_N=9) for kind in kinds]
    for one in series:
        system.auto_update_accumulators.add(one)
    system.integrator.run(10)

    v = model.read(system, "v")
    peculiar = v - rate * np.outer(model.read(system, "pos_folded")[:, normal], np.eye(3)[along])
    peculiar -= np.average(peculiar, axis=0, weights=model.mass)
    tensor = (model.mass * peculiar.T) @ peculiar
    kT, stress, energy = (
        np.trace(tensor) / (3 * count - 3),
        tensor / BOX.prod(),
        np.trace(tensor) / 2,
    )
    assert kT == pytest.approx(1, abs=4 * np.sqrt(2 / (3 * count)))
    for one, expected in zip(series, (kT, stress, energy), strict=True):
        assert_allclose(one.time_series()[-1], expected)
    analysis = system.analysis
    assert_allclose(analysis.temperature(remove_flow=True), kT)
    assert_allclose(analysis.pressure_tensor(remove_flow=True)["total"], stress)
    assert_allclose(analysis.pressure(remove_flow=True)["kinetic"], np.trace(stress) / 3)
    assert_allclose(analysis.energy(remove_flow=True)["total"], energy)
    assert_allclose(analysis.temperature(), np.mean(model.mass[:, None] * v**2))


def test_temperature_leaves_out_the_fixed_axes(engine):
    rng = np.random.default_rng(3)
    system = engine.system(BOX)
    v = rng.normal(size=(20, 3)) + np.array([1, 2, 3])
    system.part.add(pos=rng.uniform(0, BOX, (20, 3)), v=v, fix=[[False, False, True]] * 20)
    system.part.by_ids(range(5)).fix = [True] * 3
    moving = v[5:, :2]
    assert system.analysis.temperature() == pytest.approx(np.mean(moving**2))
    assert system.analysis.temperature(remove_flow=True) == pytest.approx(
        moving.var(axis=0, ddof=1).mean()
    )
