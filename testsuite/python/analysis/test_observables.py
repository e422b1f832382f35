"""Every observable, against NumPy."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import doppiomd
from doppiomd import observables
from support.brute_force import Sums, assert_within
from support.engines import SCALAR
from support.model import Model
from support.systems import liquid, melt


def assert_close(actual, expected, tolerance=1e-11):
    assert np.shape(actual) == np.shape(expected)
    assert_allclose(actual, expected, rtol=tolerance, atol=tolerance)


class Scene:
    """A liquid that has just run, and some of its particles in a shuffled order."""

    def __init__(self, engine, on_last_rank):
        rng = np.random.default_rng(5)
        self.model = model = liquid((8, 8, 8), ids=3 * rng.permutation(512) + 1)
        model.pos += model.box * rng.integers(-2, 3, model.pos.shape)
        self.system = system = model.build(engine)
        everyone = system.part.all()
        everyone.q = rng.normal(size=len(model))
        everyone.rotation = [True] * 3
        everyone.quat = Rotation.random(len(model), random_state=1).as_quat()
        everyone.omega_body = rng.normal(size=(len(model), 3))
        system.integrator.run(3)
        if on_last_rank:
            grid = system.cell_system.node_grid
            is_inside = everyone.pos_folded > model.box * (1 - 1 / np.maximum(grid, 2)) + 0.2
            self.ids = rng.permutation(everyone.id[is_inside.all(axis=1)])[:20]
        else:
            self.ids = rng.choice(model.ids, 150, replace=False)
        assert len(self.ids) >= 10
        self.chosen = system.part.by_ids(self.ids)

    def measure(self, *made):
        """Straight after a step, so that an engine has the newest state to itself."""
        self.system.integrator.run(1)
        values = [observable.calculate() for observable in made]
        assert [list(value.shape) for value in values] == [one.shape() for one in made]
        return values

    def of_chosen(self, *names, **parameters):
        return self.measure(
            *(
                getattr(observables, name)(ids=self.ids, system=self.system, **parameters)
                for name in names
            )
        )


@pytest.fixture(scope="module", params=["everywhere", "on_last_rank"])
def scene(engine, request):
    return Scene(engine, request.param == "on_last_rank")


def test_rows_follow_the_order_of_the_ids(scene):
    names = "Positions Velocities Forces AngularVelocities Directors BodyVelocities"
    found = scene.of_chosen(*(f"Particle{n}" for n in [*names.split(), "BodyAngularVelocities"]))
    p = scene.chosen
    to_lab = Rotation.from_quat(np.roll(p.quat, -1, axis=1))
    expected = p.pos, p.v, p.f, to_lab.apply(p.omega_body), to_lab.apply([0, 0, 1])
    assert_close(found, [*expected, to_lab.inv().apply(p.v), p.omega_body])


def test_sums(scene):
    found = scene.of_chosen("ComPosition", "ComVelocity", "TotalForce", "DipoleMoment")
    p = scene.chosen
    weights = p.mass / p.mass.sum()
    assert_close(found, [weights @ p.pos, weights @ p.v, p.f.sum(axis=0), p.q @ p.pos])


def test_sums_leave_out_virtual_sites(engine):
    system = Model(10, [[1, 1, 1], [3, 1, 1], [3, 2, 1]], v=[1, 0, 0], mass=[1, 3, 5]).build(engine)
    system.min_global_cut = 1.5
    system.part.by_id(2).vs_auto_relate_to(1)
    system.part.all().ext_force = [0, 0, 1]
    system.integrator.run(0)
    assert_close(observables.ComPosition(ids=range(3)).calculate(), [2.5, 1, 1])
    assert_close(observables.TotalForce(ids=range(3)).calculate(), [0, 0, 3])
    assert system.analysis.temperature() == pytest.approx(4 / 6)


def test_quantities_along_a_chain(scene):
    distances, angles, dihedrals, persistence = scene.of_chosen(
        "ParticleDistances", "BondAngles", "BondDihedrals", "CosPersistenceAngles"
    )
    links = scene.model.minimum_image(np.diff(scene.chosen.pos, axis=0))
    assert_close(distances, np.linalg.norm(links, axis=1))
    links /= distances[:, None]
    cosines = links @ links.T
    assert_close(angles, np.arccos(-np.diag(cosines, 1)), 1e-9)
    assert_close(persistence, [np.diag(cosines, k).mean() for k in range(1, len(links))])
    # Seen along the middle link, the angle from the first bead to the last.
    axis = links[1:-1]
    back, ahead = (v - axis * np.sum(v * axis, axis=1)[:, None] for v in (-links[:-2], links[2:]))
    sine, cosine = np.sum(np.cross(back, ahead) * axis, axis=1), np.sum(back * ahead, axis=1)
    assert_close(dihedrals, np.arctan2(sine, cosine), 1e-9)


def test_straight_and_trans_chains_give_pi(engine):
    system = Model(10, [[1, 2, 1], [1, 1, 1], [2, 1, 1], [2, 0, 1], [3, 1, 1]]).build(engine)
    assert observables.BondAngles([1, 2, 4], system=system).calculate() == [np.pi]
    for ids in [0, 1, 2, 3], [3, 2, 1, 0]:
        assert observables.BondDihedrals(ids, system=system).calculate() == [np.pi]


def test_pairwise_distances_have_each_pair_once(scene):
    ids, targets = scene.ids[:6], scene.ids[3:10]
    (found,) = scene.measure(observables.PairwiseDistances(ids, targets, system=scene.system))
    pairs = dict.fromkeys(map(frozenset, itertools.product(range(6), range(3, 10))))
    first, second = np.array([list(pair) for pair in pairs if len(pair) == 2]).T
    pos = scene.chosen.pos
    assert_close(found, np.linalg.norm(scene.model.minimum_image(pos[first] - pos[second]), axis=1))


def histogram(points, edges, vectors=None):
    if vectors is None:
        return np.histogramdd(points, edges)[0]
    return np.stack([np.histogramdd(points, edges, weights=w)[0] for w in vectors.T], axis=-1)


def test_cartesian_profiles(scene):
    limits = {"min_x": 1, "max_x": 8.5, "min_y": -1, "max_y": 9, "min_z": 2, "max_z": 8}
    limits |= {"n_x_bins": 5, "n_y_bins": 4, "n_z_bins": 3}
    density, flux, force = scene.of_chosen(
        "DensityProfile", "FluxDensityProfile", "ForceDensityProfile", **limits
    )
    edges = np.linspace(1, 8.5, 6), np.linspace(-1, 9, 5), np.linspace(2, 8, 4)
    p, volume = scene.chosen, 1.5 * 2.5 * 2
    assert density.any()
    assert_close(density, histogram(p.pos_folded, edges) / volume)
    assert_close(flux, histogram(p.pos_folded, edges, p.v) / volume)
    assert_close(force, histogram(p.pos_folded, edges, p.f) / volume)

    profile = observables.DensityProfile(ids=[], **limits)
    assert (profile.bin_edges().shape, profile.bin_centers().shape) == ((6, 5, 4, 3), (5, 4, 3, 3))
    assert_close(profile.bin_edges()[1, 2, 3], [2.5, 4, 8])
    assert_close(profile.bin_centers()[1, 2, 0], [3.25, 5.25, 3])


def test_cylindrical_profiles(scene):
    centre, frame = np.array([5.0, 4.0, 6.0]), Rotation.from_rotvec([0.3, -0.8, 0.5]).as_matrix()
    limits = {"min_r": 0.5, "max_r": 4.5, "min_z": -3, "max_z": 3, "min_phi": -2.0}
    limits |= {"n_r_bins": 4, "n_phi_bins": 3, "n_z_bins": 2}
    density, flux, velocity = scene.of_chosen(
        *(f"Cylindrical{name}Profile" for name in ("Density", "FluxDensity", "Velocity")),
        transform_params=doppiomd.math.CylindricalTransformationParameters(
            center=centre, axis=frame[:, 2], orientation=frame[:, 0]
        ),
        **limits,
    )
    x, y, z = ((scene.chosen.pos_folded - centre) @ frame).T
    points = np.column_stack([np.hypot(x, y), phi := np.arctan2(y, x), z])
    v = Rotation.from_rotvec(np.outer(-phi, [0, 0, 1])).apply(scene.chosen.v @ frame)
    edges = np.linspace(0.5, 4.5, 5), np.linspace(-2, np.pi, 4), np.linspace(-3, 3, 3)
    volumes = (np.diff(edges[0] ** 2) / 2 * (np.pi + 2) / 3 * 3)[:, None, None]
    counts, sums = histogram(points, edges), histogram(points, edges, v)
    assert counts.any()
    assert_close(density, counts / volumes)
    assert_close(flux, sums / volumes[..., None])
    assert_close(velocity, sums / np.maximum(counts, 1)[..., None])


@pytest.mark.one_rank
def test_profiles_take_their_keys_in_order():
    system = SCALAR.system([10] * 3)
    for kind, keys in [
        (
            observables.DensityProfile,
            "n_x_bins n_y_bins n_z_bins min_x max_x min_y max_y min_z max_z",
        ),
        (
            observables.CylindricalDensityProfile,
            "max_r min_z max_z min_r min_phi max_phi n_r_bins n_phi_bins n_z_bins",
        ),
    ]:
        values = [9, 2, 8, 1, 2, 3, 4, 5, 6]
        parameters = kind([], *values, system=system).get_params()
        assert [parameters[key] for key in keys.split()] == values
    frame = doppiomd.math.CylindricalTransformationParameters(center=[1, 2, 3], axis=[0, 1, 0])
    assert kind([], *values, frame).transform_params == frame


def pair_distribution(model, first, second, edges):
    pairs = np.array([(i, j) for i in first for j in second if i != j])
    r = np.linalg.norm(model.minimum_image(np.diff(model.pos[pairs], axis=1)[:, 0]), axis=1)
    shells = 4 * np.pi / 3 * np.diff(edges**3)
    return np.histogram(r, edges)[0] * model.box.prod() / (shells * len(pairs))


@pytest.mark.parametrize("max_r", [1.7, 4.3, 9.0])
def test_radial_distribution(scene, max_r):
    ids, count = scene.ids, len(scene.ids)
    bins = {"n_r_bins": 12, "min_r": 0.4, "max_r": max_r, "system": scene.system}
    within = observables.RDF(ids1=ids, **bins)
    found = scene.measure(within, observables.RDF(ids1=ids[:8], ids2=ids[5:], **bins))
    model, edges = Model(scene.model.box, scene.chosen.pos), np.linspace(0.4, max_r, 13)
    assert_close(found[0], pair_distribution(model, range(count), range(count), edges))
    assert_close(found[1], pair_distribution(model, range(8), range(5, count), edges))
    assert_close(within.bin_centers(), (edges[1:] + edges[:-1]) / 2)


@settings(max_examples=12)
@given(
    box=st.tuples(*[st.floats(2, 12)] * 3),
    periodic=st.tuples(*[st.booleans()] * 3),
    max_r=st.floats(0.3, 15),
    count=st.integers(2, 40),
)
def test_radial_distribution_in_any_box(engine, box, periodic, max_r, count):
    pos = np.random.default_rng(count).uniform(-0.5, 1.5, (count, 3)) * box
    model = Model(box, pos, periodic)
    rdf = observables.RDF(types1=[0], n_r_bins=5, max_r=max_r, system=model.build(engine))
    edges = np.linspace(0, max_r, 6)
    assert_close(rdf.calculate(), pair_distribution(model, range(count), range(count), edges))


def test_radial_distribution_between_types(engine):
    model = liquid(types=np.arange(210) % 3)
    system = model.build(engine)
    rdf = observables.RDF(types1=[0, 1], types2=np.array(1), n_r_bins=6, max_r=3, system=system)
    first, second = np.flatnonzero(model.types < 2), np.flatnonzero(model.types == 1)
    assert_close(rdf.calculate(), pair_distribution(model, first, second, np.linspace(0, 3, 7)))
    assert (rdf.ids1, rdf.ids2, rdf.types2) == (None, [], [1])


def test_totals_of_the_system(engine):
    model = melt()
    system = model.build(engine)
    system.integrator.run(5)
    kinds = observables.Energy, observables.Pressure, observables.PressureTensor
    energy, pressure, tensor = (kind().calculate() for kind in kinds)
    temperature = observables.Temperature().calculate()
    assert_close(energy, [system.analysis.energy()["total"]], engine.precision)
    assert_close(pressure, [system.analysis.pressure()["total"]], engine.precision)
    assert_close(tensor, system.analysis.pressure_tensor()["total"], engine.precision)
    assert_close(temperature, [np.mean(model.mass[:, None] * model.read(system, "v") ** 2)])


def test_totals_of_a_system_that_is_all_on_the_last_rank(engine, ranks):
    model = liquid((3, 3, 3))
    model.box[:], model.pos = 40, model.pos + 35
    system, sums, volume = model.build(engine), Sums(model, engine.precision), 40**3
    assert set(system.part.all().node) == {ranks - 1}
    assert observables.ParticleCount(types=[0]).calculate() == [27]
    assert_close(observables.Temperature().calculate(), [2 * sums.energy["kinetic"] / 81])
    assert_within(observables.Energy().calculate(), [sums.energy["total"]], sums.energy_tolerance)
    virial, tolerance = sums.virial["total"], sums.virial_tolerance
    assert_within(volume * observables.PressureTensor().calculate(), virial, tolerance)
    assert_within(volume * observables.Pressure().calculate(), [np.trace(virial) / 3], tolerance)


def test_the_stress_of_dpd_friction(engine):
    model = liquid(potentials={"dpd": {"weight_function": 1, "gamma": 3.0, "r_cut": 1.6}})
    system = model.build(engine)
    system.thermostat.set_dpd(kT=1.0, seed=1)
    system.integrator.run(3)
    found = observables.DPDStress().calculate()
    model.follow(system)
    first, second, d = model.separations()
    r = np.linalg.norm(d, axis=1)
    approach = np.sum((model.v[first] - model.v[second]) * d, axis=1) / r**2
    forces = (-3 * np.maximum(1 - r / 1.6, 0) ** 2 * approach)[:, None] * d
    assert_close(found, d.T @ forces / model.box.prod(), engine.precision)
    assert_close(system.analysis.dpd_stress(), found, engine.precision)


def test_types_are_resolved_at_each_sample(engine):
    rng = np.random.default_rng(2)
    model = Model(10, rng.uniform(0, 10, (30, 3)), ids=rng.permutation(30), v=[3, 2, 1])
    model.types = rng.integers(0, 3, 30)
    system = model.build(engine)
    rows = observables.ParticlePositions(types=[1, 4])
    centre = observables.ComPosition(types={4: "a", 1: "b"}.keys())
    count = observables.ParticleCount(types=[1, 4])
    for change in [
        lambda: None,
        lambda: system.part.add(pos=[9, 9, 9], type=4),
        lambda: system.part.select(type=1).remove(),
        lambda: setattr(system.part.select(type=2), "type", 1),
        lambda: system.integrator.run(100),
    ]:
        change()
        system.integrator.run(1)
        found = rows.calculate(), centre.calculate(), count.calculate()
        everyone = system.part.all()
        pos = everyone.pos[np.isin(everyone.type, [1, 4])]
        assert_close(found[0], pos)
        assert_close(found[1], pos.mean(axis=0))
        assert found[2] == [len(pos)]
    system.part.clear()
    assert (rows.calculate().shape, count.calculate()) == ((0, 3), [0])
