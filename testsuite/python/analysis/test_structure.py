"""The methods of `system.analysis` that describe where the particles are, against NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from support.model import Model, lennard_jones


def gas(box=(7.0, 9.0, 8.0), count=120, **settings):
    rng = np.random.default_rng(3)
    return Model(
        box,
        rng.uniform(-1, 2, (count, 3)) * box,
        ids=rng.permutation(count) + 5,
        types=rng.integers(0, 3, count),
        v=rng.normal(size=(count, 3)),
        mass=rng.uniform(0.5, 2, count),
        **settings,
    )


def started(model, engine):
    system = model.build(engine)
    system.integrator.run(2)
    model.pos += 2 * model.time_step * model.v
    return system


def distances(model):
    r = np.linalg.norm(model.minimum_image(model.pos[:, None] - model.pos), axis=2)
    np.fill_diagonal(r, np.inf)
    return r


def test_moments(engine):
    analysis = started(model := gas(), engine).analysis
    assert_allclose(analysis.linear_momentum(), model.mass @ model.v)
    assert_allclose(analysis.linear_momentum(include_particles=False), 0)
    mass, pos, v = (x[model.types == 1] for x in (model.mass, model.pos, model.v))
    assert_allclose(analysis.center_of_mass(np.int64(1)), centre := mass @ pos / mass.sum())
    assert_allclose(analysis.angular_momentum(np.array(1)), mass @ np.cross(pos, v))
    spread = (mass * (pos - centre).T) @ (pos - centre)
    assert_allclose(analysis.moment_of_inertia_matrix(1), np.trace(spread) * np.eye(3) - spread)

    tensor = np.cov(model.pos[model.types != 1].T, bias=True)
    found, (least, middle, most) = analysis.gyration_tensor([0, 2]), np.linalg.eigvalsh(tensor)
    b, c = most - (middle + least) / 2, middle - least
    assert_allclose(found["Rg^2"], np.trace(tensor))
    assert_allclose(found["shape"], [b, c, (b**2 + 0.75 * c**2) / np.trace(tensor) ** 2])
    for k, expected in enumerate([most, middle, least]):
        value, vector = found[f"eva{k}"]
        assert_allclose([value, *(tensor @ vector)], [expected, *(expected * vector)])


@pytest.mark.parametrize("periodic", [(True, True, True), (True, False, True)])
def test_neighbourhoods(engine, periodic):
    system = started(model := gas(periodic=periodic), engine)
    for centre, radius in ([0.1, 8.9, 4], 2.5), ([-20, 3, 50], 6.0), ([1, 1, 1], 0):
        r = np.linalg.norm(model.minimum_image(model.pos - centre), axis=1)
        assert sorted(system.analysis.nbhood(centre, radius)) == sorted(model.ids[r < radius])
    between = distances(model)[model.types == 0][:, model.types > 0]
    assert system.analysis.min_dist([0], [1, 2]) == pytest.approx(between.min())


def test_the_neighbours_and_the_energy_of_each_particle(engine):
    model = gas(pairs={(0, 1): lennard_jones(sigma=0.5, cutoff=2.0, shift=0)})
    system, r = model.build(engine), distances(model)
    interacts = (model.types[:, None] + model.types == 1) & (r < 2)
    energies = np.sum(interacts * 4 * ((0.5 / r) ** 12 - (0.5 / r) ** 6), axis=1)
    found = [system.analysis.particle_energy(p) for p in system.part.by_ids(model.ids[:8])]
    assert_allclose(found, energies[:8])
    neighbours = system.analysis.particle_neighbor_pids()
    reach = min(system.cell_system.get_state()["cell_size"])
    for one, row in zip(model.ids, r, strict=True):
        assert sorted(neighbours[one]) == sorted(model.ids[row < reach])


def test_chain_sizes(engine):
    analysis = started(model := gas(), engine).analysis
    rows = np.argsort(model.ids)[2:79].reshape(7, 11)
    pos, mass = model.pos[rows], model.mass[rows][..., None]
    centres = (mass * pos).sum(axis=1, keepdims=True) / mass.sum(axis=1, keepdims=True)
    for method, squares in [
        (analysis.calc_re, ((pos[:, -1] - pos[:, 0]) ** 2).sum(axis=1)),
        (analysis.calc_rg, ((pos - centres) ** 2).sum(axis=2).mean(axis=1)),
    ]:
        sizes = np.sqrt(squares)
        assert_allclose(
            method(7, 7, 11), [sizes.mean(), sizes.std(), squares.mean(), squares.std()]
        )
    i, j = np.triu_indices(11, 1)
    radii = 1 / np.mean(1 / np.linalg.norm(pos[:, i] - pos[:, j], axis=2), axis=1)
    assert_allclose(analysis.calc_rh(7, 7, 11), [radii.mean(), radii.std()])


def test_structure_factor(engine):
    system = started(model := gas(box=(8.0, 8.0, 8.0)), engine)
    q, found = system.analysis.structure_factor(sf_types=[0, 2], sf_order=4)
    waves = np.mgrid[0:5, -4:5, -4:5].reshape(3, -1)
    pos, n = model.pos[model.types != 1], (waves**2).sum(axis=0)
    powers = np.abs(np.exp(2j * np.pi / 8 * pos @ waves).sum(axis=0)) ** 2 / len(pos)
    shells = np.unique(n[(n >= 1) & (n <= 16)])
    assert_allclose(q, 2 * np.pi / 8 * np.sqrt(shells))
    assert_allclose(found, [powers[n == shell].mean() for shell in shells])


def test_the_distribution_of_nearest_neighbours(engine):
    system = started(model := gas(), engine)
    nearest = distances(model)[model.types < 2][:, model.types == 1].min(axis=1)
    r, shares = system.analysis.distribution([0, 1], [1])
    assert_allclose(r, (np.arange(100) + 0.5) * 0.035)
    assert_allclose(shares, np.histogram(nearest, 100, (0, 3.5))[0] / len(nearest))
    r, shares = system.analysis.distribution([0, 1], [1], 0.8, 2.0, 6, log_flag=1, int_flag=1)
    edges = np.geomspace(0.8, 2.0, 7)
    assert_allclose(r, np.sqrt(edges[1:] * edges[:-1]))
    assert_allclose(shares, np.mean(nearest[:, None] < edges[1:], axis=0))
